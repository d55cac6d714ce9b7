"""Black Hole Explorer, as the engine sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import prod
from types import MappingProxyType
from typing import Annotated

from msgspec import Meta

from domain.contract.action import Action
from domain.contract.chance import Chance, Dice, Draw
from domain.contract.event import Event, Notice, Viewer
from domain.contract.game import ROUND_LIMIT, Ask, Game, Options, Result, defined_in
from domain.contract.order import Order
from domain.contract.scene import Scene
from domain.games.black_hole_explorer import actions, checks, wording
from domain.games.black_hole_explorer.bot.heuristic import Bot, bot_for
from domain.games.black_hole_explorer.bot.weights import ExplorerWeights
from domain.games.black_hole_explorer.components import Content, Zone
from domain.games.black_hole_explorer.drawing import headlines
from domain.games.black_hole_explorer.drawing.variables import variables
from domain.games.black_hole_explorer.events import flight, mission
from domain.games.black_hole_explorer.events.base import Events, SeatEvent
from domain.games.black_hole_explorer.events.flight import DecksStocked
from domain.games.black_hole_explorer.orders import orders
from domain.games.black_hole_explorer.rules import (
    building,
    changing_orbit,
    event_cards,
    falling_in,
    home,
    moving,
    probes,
    scoring,
)
from domain.games.black_hole_explorer.rules.dice import dice_choices, take_dice
from domain.games.black_hole_explorer.rules.sequence import ALL_OUT, NOBEL_PRIZE, WORMHOLE, Context
from domain.games.black_hole_explorer.state import Ship, ShipStatus, State, StepName, Turn
from domain.games.black_hole_explorer.view import View, view_of
from domain.pieces.pile import Pile

QUESTIONS = {StepName.CHOOSE_DICE: "dice", StepName.CHOOSE_ORBIT: "orbit", StepName.CHOOSE_LAUNCH: "launch"}
ROLLS = {
    StepName.HAZARD_ROLL: ("the hazard", 1),
    StepName.PROBE_ROLL: ("the probe", 1),
    StepName.WORMHOLE_ROLL: ("a wormhole", 2),
    StepName.NOBEL_ROLL: ("the Nobel Prize", 1),
}
AFTER_ROLL = {
    StepName.MOVE_ROLL: moving.move,
    StepName.HAZARD_ROLL: event_cards.carry_out_card,
    StepName.PROBE_ROLL: probes.resolve_probe,
    StepName.WORMHOLE_ROLL: falling_in.seek_wormhole,
    StepName.NOBEL_ROLL: home.try_for_nobel,
}
PLAIN_ACTIONS = {
    actions.Stay: changing_orbit.stay,
    actions.Drop: changing_orbit.drop_by_choice,
    actions.Climb: moving.climb,
    actions.Dock: home.dock,
    actions.LaunchProbe: probes.launch_probe,
    actions.HoldProbe: probes.hold_probe,
}


class ExplorerOptions(Options, frozen=True):
    round_limit: Annotated[int, Meta(ge=1, le=10_000, title="Round limit")] = 200


class BlackHoleExplorer(Game[State, Content, ExplorerOptions, View]):
    id = "black-hole-explorer"
    name = "Black Hole Explorer"
    summary = "Build a spaceship, probe a black hole, and race home with a discovery worth a Nobel Prize."
    credit = (
        "A classroom game by the Harvard-Smithsonian Center for Astrophysics. This version is unofficial."
    )
    min_players, max_players = 1, 6
    has_secrets = False
    rules_version = 2
    endings = {
        NOBEL_PRIZE: "A ship came home with results that won the Nobel Prize.",
        WORMHOLE: "A ship fell into the black hole and came home through a wormhole.",
        ALL_OUT: "Every ship came home, and none won the Nobel Prize.",
        ROUND_LIMIT: "The last round ended with no winner.",
    }
    event_types = defined_in(Event, flight, mission)
    action_types = defined_in(Action, actions)
    weights: ExplorerWeights = ExplorerWeights()
    card_events = MappingProxyType({flight.CardDrawn: "card", mission.ResultEarned: "card"})
    routine_events = (
        DecksStocked,
        flight.TurnStarted,
        flight.DeckRemade,
        mission.LaunchWindowOpened,
        mission.DiscoveryMade,
    )
    headline_events = headlines.HEADLINE_EVENTS

    @cached_property
    def context(self) -> Context:
        return Context(self.content, self.options.round_limit)

    @property
    def bot(self) -> Bot:
        return bot_for(self.content, self.players, self.weights)

    def blank_state(self) -> State:
        seats = range(self.players)
        return State([Ship() for _ in seats], [Turn() for _ in seats], {zone: Pile() for zone in Zone})

    def set_up(self, state: State) -> Events:
        decks = {zone: tuple(card.id for card in self.content.deck(zone)) for zone in Zone}
        yield DecksStocked(decks, tuple(self.content.result_cards))

    def waiting(self, state: State) -> Ask | Chance | Result:
        match state.step:
            case step if step in QUESTIONS:
                return Ask({state.seat: QUESTIONS[step]})
            case StepName.MOVE_ROLL:
                return Dice("the move", state.seat, state.turn.dice_count)
            case step if step in ROLLS:
                purpose, count = ROLLS[step]
                return Dice(purpose, state.seat, count)
            case StepName.EVENT_DRAW:
                deck = state.event_decks[self.content.orbit(state.ship.orbit).zone]
                return deck.draw("an Event card", state.seat)
            case StepName.RESULT_DRAW:
                return state.result_deck.draw("a Probe Result card", state.seat)
            case StepName.SHIPYARD if unfunded := state.seats(ShipStatus.UNFUNDED):
                return Dice("funding", unfunded[0])
            case StepName.SHIPYARD:
                builders = dict.fromkeys(state.seats(ShipStatus.FUNDED), "build")
                return Ask(builders, phase=None if state.round else "building")
            case _:
                assert state.ending is not None
                winners = () if state.winner is None else (state.winner,)
                return Result(winners, state.ending, tuple(self.scores(state)))

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        match state.step:
            case StepName.SHIPYARD:
                return building.designs(state.ships[seat].funding)
            case StepName.CHOOSE_DICE:
                return dice_choices(state)
            case StepName.CHOOSE_ORBIT:
                return changing_orbit.orbit_choices(self.context, state)
            case _:
                return [actions.LaunchProbe(), actions.HoldProbe()]

    def act(self, state: State, seat: int, action: Action) -> Events:
        match action:
            case actions.BuildShip():
                return building.build_ship(self.context, state, seat, action)
            case actions.Move(extra_dice):
                return take_dice(state, extra_dice)
            case _:
                return PLAIN_ACTIONS[type(action)](self.context, state)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> Events:
        if state.step is StepName.SHIPYARD:
            yield building.fund(state.seats(ShipStatus.UNFUNDED)[0], faces[0])
        else:
            yield from AFTER_ROLL[state.step](self.context, state, faces)

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        take = event_cards.draw_card if state.step is StepName.EVENT_DRAW else probes.earn_result
        return take(self.context, state, items[0])

    def prompt(self, state: State, seat: int) -> str:
        return wording.prompt(self.content, state, seat)

    def label(self, state: State, seat: int, action: Action) -> str:
        return wording.label(self.content, state.ships[seat], action)

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return wording.why_not(self.content, state, seat, action)

    def view(self, state: State, viewer: Viewer) -> View:
        return view_of(state, self.options.round_limit)

    def draw(self, scene: Scene[View]) -> Mapping[str, object]:
        return variables(self.content, scene)

    def sum_up(self, notices: Sequence[Notice[Content]]) -> Iterable[str]:
        return headlines.sum_up(self.content, notices)

    def marked_by(self, notice: Notice[Content]) -> Iterable[str]:
        if isinstance(notice, SeatEvent) and not isinstance(notice, self.routine_events):
            return [f"ship-{notice.seat}"]
        return []

    def orders(self, state: State, seat: int) -> Iterable[Order]:
        return orders(self.content, state, seat)

    def scores(self, state: State) -> Sequence[int]:
        rounds_left = self.options.round_limit - state.round
        return scoring.totals(scoring.points(state.ships, state.winner, rounds_left))

    def faults(self, state: State) -> Iterator[str]:
        return checks.faults(self.content, state)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        return self.bot.rate(state, seat, actions)

    def prospects(self, state: State) -> Sequence[float]:
        if state.step is StepName.OVER:
            return [float(seat == state.winner) for seat in range(self.players)]
        hopes = [self.bot.hope(ship) for ship in state.ships]
        nobody_wins = prod(1 - hope for hope in hopes) * self.bot.starting_again(0)
        return [hope / (sum(hopes) + nobody_wins) for hope in hopes]

    def tally(self, events: Sequence[Event[State, Content]], result: Result) -> Iterator[str]:
        return checks.tally(events)

    def expected_tallies(self) -> Iterable[str]:
        return checks.expected_tallies(self.content)

"""Black Hole Explorer as the engine sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import Annotated

from msgspec import Meta

from domain.codec import clone
from domain.contract.action import Action
from domain.contract.chance import Chance, Dice, Draw
from domain.contract.event import Event, Viewer
from domain.contract.game import ROUND_LIMIT, Ask, Game, Options, Result, defined_in
from domain.contract.scene import Scene
from domain.games.black_hole_explorer import (
    actions,
    bot,
    checks,
    drawing,
    events,
    mission_events,
    shipyard,
    wording,
)
from domain.games.black_hole_explorer.components import Content, Zone
from domain.games.black_hole_explorer.events import Events
from domain.games.black_hole_explorer.rules import ALL_OUT, NOBEL_PRIZE, WORMHOLE, Rules
from domain.games.black_hole_explorer.state import Ship, State, Status, Step, Turn, View
from domain.pieces.pile import Pile

QUESTIONS = {Step.CHOOSE_DICE: "dice", Step.CHOOSE_ORBIT: "orbit", Step.CHOOSE_LAUNCH: "launch"}
ROLLS = {
    Step.HAZARD_ROLL: ("the hazard", 1),
    Step.PROBE_ROLL: ("the probe", 1),
    Step.WORMHOLE_ROLL: ("a wormhole", 2),
    Step.NOBEL_ROLL: ("the Nobel Prize", 1),
}
AFTER_ROLL = {
    Step.MOVE_ROLL: Rules.move,
    Step.HAZARD_ROLL: Rules.carry_out_card,
    Step.PROBE_ROLL: Rules.resolve_probe,
    Step.WORMHOLE_ROLL: Rules.seek_wormhole,
    Step.NOBEL_ROLL: Rules.try_for_nobel,
}
PLAIN_ACTIONS = {
    actions.Stay: Rules.stay,
    actions.Drop: Rules.drop,
    actions.Climb: Rules.climb,
    actions.Dock: Rules.dock,
    actions.LaunchProbe: Rules.launch_probe,
    actions.HoldProbe: Rules.hold_probe,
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
    endings = {
        NOBEL_PRIZE: "A ship came home with results that won the Nobel Prize.",
        WORMHOLE: "A ship fell into the black hole and came home through a wormhole.",
        ALL_OUT: "Every ship came home, and none won the Nobel Prize.",
        ROUND_LIMIT: "The last round ended with no winner.",
    }
    event_types = defined_in(Event, events, mission_events)
    action_types = defined_in(Action, actions)

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.content, self.options.round_limit)

    @cached_property
    def navigator(self) -> bot.Navigator:
        return bot.navigator(self.content, self.players)

    def blank_state(self) -> State:
        seats = range(self.players)
        return State([Ship() for _ in seats], [Turn() for _ in seats], {zone: Pile() for zone in Zone})

    def set_up(self, state: State) -> Events:
        decks = {zone: tuple(card.id for card in self.content.deck(zone)) for zone in Zone}
        yield events.DecksStocked(decks, tuple(self.content.result_cards))

    def waiting(self, state: State) -> Ask | Chance | Result:
        match state.step:
            case step if step in QUESTIONS:
                return Ask({state.seat: QUESTIONS[step]})
            case Step.MOVE_ROLL:
                return Dice("the move", state.seat, state.turn.dice_count)
            case step if step in ROLLS:
                purpose, count = ROLLS[step]
                return Dice(purpose, state.seat, count)
            case Step.EVENT_DRAW:
                deck = state.event_decks[self.content.orbit(state.ship.orbit).zone]
                return deck.draw("an Event card", state.seat)
            case Step.RESULT_DRAW:
                return state.result_deck.draw("a Probe Result card", state.seat)
            case Step.SHIPYARD if unfunded := state.seats(Status.UNFUNDED):
                return Dice("funding", unfunded[0])
            case Step.SHIPYARD:
                builders = dict.fromkeys(state.seats(Status.FUNDED), "build")
                return Ask(builders, phase=None if state.round else "building")
            case _:
                assert state.ending is not None
                winners = () if state.winner is None else (state.winner,)
                return Result(winners, state.ending, tuple(self.scores(state)))

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        match state.step:
            case Step.SHIPYARD:
                return shipyard.designs(state.ships[seat].funding)
            case Step.CHOOSE_DICE:
                return self.rules.dice_choices(state)
            case Step.CHOOSE_ORBIT:
                return self.rules.orbit_choices(state)
            case _:
                return [actions.LaunchProbe(), actions.HoldProbe()]

    def act(self, state: State, seat: int, action: Action) -> Events:
        match action:
            case actions.BuildShip():
                return self.rules.build(state, seat, action)
            case actions.Move(extra_dice):
                return self.rules.take_dice(state, extra_dice)
            case _:
                return PLAIN_ACTIONS[type(action)](self.rules, state)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> Events:
        if state.step is Step.SHIPYARD:
            yield shipyard.fund(state.seats(Status.UNFUNDED)[0], faces[0])
        else:
            yield from AFTER_ROLL[state.step](self.rules, state, faces)

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        take = self.rules.draw_card if state.step is Step.EVENT_DRAW else self.rules.earn_result
        return take(state, items[0])

    def prompt(self, state: State, seat: int) -> str:
        return wording.prompt(self.content, state, seat)

    def label(self, state: State, seat: int, action: Action) -> str:
        return wording.label(self.content, state.ships[seat], action)

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return wording.why_not(self.content, state, seat, action)

    def view(self, state: State, viewer: Viewer) -> View:
        return View(
            round=state.round,
            round_limit=self.options.round_limit,
            step=state.step,
            seat=state.seat,
            last_mover=state.last_mover,
            ships=[clone(ship) for ship in state.ships],
            turns=[clone(turn) for turn in state.turns],
            event_cards_left={zone: len(deck) for zone, deck in state.event_decks.items()},
            result_cards_left=len(state.result_deck),
            ending=state.ending,
            winner=state.winner,
        )

    def draw(self, scene: Scene[View]) -> Mapping[str, object]:
        return drawing.variables(self.content, scene)

    def scores(self, state: State) -> Sequence[int]:
        """Results aboard. A solo match is scored by its rounds instead (BH28), and fewer is better."""
        return [state.round] if self.players == 1 else [len(ship.results) for ship in state.ships]

    def faults(self, state: State) -> Iterator[str]:
        return checks.faults(self.content, state)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        return self.navigator.rate(state, seat, actions)

    def prospects(self, state: State) -> Sequence[float]:
        if state.step is Step.OVER:
            return [float(seat == state.winner) for seat in range(self.players)]
        hopes = [self.navigator.hope(ship) for ship in state.ships]
        nobody_wins = prod(1 - hope for hope in hopes) * self.navigator.starting_again(0)
        return [hope / (sum(hopes) + nobody_wins) for hope in hopes]

    def tally(self, events: Sequence[Event[State, Content]], result: Result) -> Iterator[str]:
        return checks.tally(events)

    def expected_tallies(self) -> Iterable[str]:
        return checks.expected_tallies(self.content)

"""Blackout: Hong Kong, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from types import MappingProxyType

from domain.contract.action import Action
from domain.contract.chance import Chance, Dice, Draw
from domain.contract.event import Event, Notice, Viewer
from domain.contract.game import Ask, Game, Options, Result, defined_in
from domain.contract.order import Order
from domain.contract.scene import Scene
from domain.games.blackout_hong_kong import actions, checks
from domain.games.blackout_hong_kong.bot.heuristic import Bot
from domain.games.blackout_hong_kong.bot.valuation import prospects
from domain.games.blackout_hong_kong.bot.weights import BlackoutWeights
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.drawing import headlines
from domain.games.blackout_hong_kong.drawing.marks import ROUTINE_EVENTS, keys_of
from domain.games.blackout_hong_kong.drawing.variables import variables
from domain.games.blackout_hong_kong.events import (
    abilities,
    base,
    clean_up,
    cubes,
    deploy,
    ending,
    new_objectives,
    objectives,
    payment,
    plan,
    refresh,
    rewards,
    scout,
    search_team,
    secure_districts,
    set_up,
)
from domain.games.blackout_hong_kong.events.base import Events
from domain.games.blackout_hong_kong.orders import orders
from domain.games.blackout_hong_kong.rules.ending import ENDING
from domain.games.blackout_hong_kong.rules.sequence import OrderOfPlay
from domain.games.blackout_hong_kong.state import PlayerState, State
from domain.games.blackout_hong_kong.view import View, redraw, view_of

EVENT_TYPES = defined_in(
    Event,
    abilities,
    base,
    clean_up,
    cubes,
    deploy,
    ending,
    new_objectives,
    objectives,
    payment,
    plan,
    refresh,
    rewards,
    scout,
    search_team,
    secure_districts,
    set_up,
)


class BlackoutHongKong(Game[State, Content, Options, View]):
    id = "blackout-hong-kong"
    name = "Blackout: Hong Kong"
    summary = "The power is out. Plan your crew in secret, gather supplies and secure the city's districts."
    credit = "Designed by Alexander Pfister. This version is unofficial, with a map and cards of its own."
    min_players, max_players = 2, 4
    rules_version = 2
    endings = {ENDING: "The draw deck ran out and one more round was played. Most VP wins."}
    tie_break = "The money left over breaks a tie."
    event_types = EVENT_TYPES
    action_types = defined_in(Action, actions)
    routine_events, headline_events = ROUTINE_EVENTS, headlines.HEADLINE_EVENTS
    card_events = MappingProxyType(dict.fromkeys(checks.CARD_EVENTS, "card"))
    continuing_actions = (actions.SendTeam,)
    has_numbered_dice = False
    # A round, since a card that is planned or a team that is sent pays only later in it.
    turns_ahead = 7
    weights: BlackoutWeights = BlackoutWeights()

    def __init__(self, players: int, content: Content, options: Options) -> None:
        super().__init__(players, content, options)
        self.order_of_play = OrderOfPlay(content)

    def blank_state(self) -> State:
        return State([PlayerState() for _ in range(self.players)])

    def set_up(self, state: State) -> Events:
        return self.order_of_play.phases["set-up"].begin(state)

    def waiting(self, state: State) -> Ask | Chance | Result:
        return self.order_of_play.waiting(state)

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        return list(self.order_of_play.step(state, seat).actions(state, seat))

    def act(self, state: State, seat: int, action: Action) -> Events:
        yield from self.order_of_play.step(state, seat).act(state, seat, action)
        yield from self.order_of_play.carry_on(state)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> Events:
        yield from self.order_of_play.phases[state.phase].rolled(state, faces)
        yield from self.order_of_play.carry_on(state)

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        yield from self.order_of_play.phases[state.phase].drawn(state, draw, items)
        yield from self.order_of_play.carry_on(state)

    def prompt(self, state: State, seat: int) -> str:
        return self.order_of_play.step(state, seat).prompt(state, seat)

    def label(self, state: State, seat: int, action: Action) -> str:
        return self.order_of_play.step(state, seat).label(state, seat, action)

    def why_not(self, state: State, seat: int, action: Action) -> str:
        asked = self.order_of_play.step(state, seat)
        return asked.why_not(state, seat, action) or asked.rule

    def view(self, state: State, viewer: Viewer) -> View:
        waiting = self.waiting(state)
        return view_of(state, viewer, waiting.questions if isinstance(waiting, Ask) else {})

    def draw(self, scene: Scene[View]) -> Mapping[str, object]:
        return variables(self.content, scene)

    def marked_by(self, notice: Notice[Content]) -> Iterable[str]:
        return keys_of(notice, super().marked_by(notice))

    def sum_up(self, notices: Sequence[Notice[Content]]) -> Iterable[str]:
        return headlines.sum_up(self.content, notices)

    def orders(self, state: State, seat: int) -> Iterable[Order]:
        return orders(self.content, state, seat)

    def scores(self, state: State) -> Sequence[int]:
        return [player.vp for player in state.players]

    def faults(self, state: State) -> Iterable[str]:
        return checks.faults(self.content, state)

    def redraw(self, state: State, seat: int | None, rng: Random) -> None:
        redraw(state, seat, rng)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        return list(map(Bot(self.content, state, seat, self.weights).rate, actions))

    def prospects(self, state: State) -> Sequence[float]:
        return prospects(self.content, state, self.weights)

    def tally(self, events: Sequence[Event[State, Content]], result: Result) -> Iterable[str]:
        return checks.tally(events)

    def expected_tallies(self) -> Iterable[str]:
        return checks.expected_tallies(self.content)

"""Blackout: Hong Kong, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from domain.contract.action import Action
from domain.contract.chance import Chance, Dice, Draw
from domain.contract.event import Event, Viewer
from domain.contract.game import Ask, Game, Options, Result, defined_in
from domain.contract.scene import Scene
from domain.games.blackout_hong_kong import (
    abilities,
    buying,
    checks,
    city,
    cleaning_up,
    deploying,
    drawing,
    objectives,
    payment,
    planning,
    refreshing,
    rewards,
    scoring,
    scouting,
    searching,
    securing,
    set_up,
    step,
)
from domain.games.blackout_hong_kong.bot import Bot
from domain.games.blackout_hong_kong.content import Content
from domain.games.blackout_hong_kong.flow import Flow
from domain.games.blackout_hong_kong.state import Player, State
from domain.games.blackout_hong_kong.step import Events
from domain.games.blackout_hong_kong.valuation import prospects
from domain.games.blackout_hong_kong.view import View, build_view, redraw

_RULES = (
    *(step, payment, rewards, city, abilities, set_up, scoring),
    *(planning, deploying, objectives, scouting, searching, buying, cleaning_up, securing, refreshing),
)


class BlackoutHongKong(Game[State, Content, Options, View]):
    id = "blackout-hong-kong"
    name = "Blackout: Hong Kong"
    summary = "The power is out. Plan your crew in secret, gather supplies and secure the city's districts."
    credit = "Designed by Alexander Pfister. This version is unofficial, with a map and cards of its own."
    min_players, max_players = 2, 4
    endings = {scoring.ENDING: "The draw deck ran out and one more round was played. Most VP wins."}
    event_types = defined_in(Event, *_RULES)
    action_types = defined_in(Action, *_RULES)

    def __init__(self, players: int, content: Content, options: Options) -> None:
        super().__init__(players, content, options)
        self.flow = Flow(content)

    def blank_state(self) -> State:
        return State([Player() for _ in range(self.players)])

    def set_up(self, state: State) -> Events:
        return self.flow.phases["set-up"].begin(state)

    def waiting(self, state: State) -> Ask | Chance | Result:
        return self.flow.waiting(state)

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        return list(self.flow.step(state).actions(state, seat))

    def act(self, state: State, seat: int, action: Action) -> Events:
        yield from self.flow.step(state).act(state, seat, action)
        yield from self.flow.carry_on(state)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> Events:
        yield from planning.land_dice(self.content, state, faces)
        yield from self.flow.carry_on(state)

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        yield from self.flow.phases[state.phase].drawn(state, draw, items)
        yield from self.flow.carry_on(state)

    def prompt(self, state: State, seat: int) -> str:
        return self.flow.step(state).prompt(state, seat)

    def label(self, state: State, seat: int, action: Action) -> str:
        return self.flow.step(state).label(state, seat, action)

    def why_not(self, state: State, seat: int, action: Action) -> str:
        asked = self.flow.step(state)
        return asked.why_not(state, seat, action) or asked.rule

    def view(self, state: State, viewer: Viewer) -> View:
        waiting = self.waiting(state)
        return build_view(state, viewer, waiting.questions if isinstance(waiting, Ask) else {})

    def draw(self, scene: Scene[View]) -> Mapping[str, object]:
        return drawing.variables(self.content, scene)

    def scores(self, state: State) -> Sequence[int]:
        return [player.vp for player in state.players]

    def faults(self, state: State) -> Iterable[str]:
        return checks.faults(self.content, state)

    def redraw(self, state: State, seat: int | None, rng: Random) -> None:
        redraw(state, seat, rng)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        return list(map(Bot(self.content, state, seat).rate, actions))

    def prospects(self, state: State) -> Sequence[float]:
        return prospects(self.content, state)

    def tally(self, events: Sequence[Event[State, Content]], result: Result) -> Iterable[str]:
        return checks.tally(events)

    def expected_tallies(self) -> Iterable[str]:
        return checks.expected_tallies(self.content)

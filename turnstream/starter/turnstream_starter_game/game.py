"""The game, as the engine sees it. Each method hands over to the file that does the work."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated

from turnstream import Action, Ask, Dice, Event, Game, Meta, Options, Result, Viewer, defined_in

from . import bot, checks, events, rules, wording
from .actions import Roll, Stand
from .components import Content
from .state import Hand, State
from .view import View, redraw, view_of


class MatchOptions(Options, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=20, title="Rounds")] = 5


class Rules(Game[State, Content, MatchOptions, View]):
    id = "starter-game"
    name = "Starter Game"
    summary = "Roll as near to the target as you dare, with one die that only you can see."
    min_players, max_players = 2, 4
    endings = {"points": "The last round is over, and the most points win."}
    event_types = defined_in(Event, events)
    action_types = (Roll, Stand)

    def blank_state(self) -> State:
        return State([Hand(None, []) for _ in range(self.players)], [0] * self.players)

    def set_up(self, state: State) -> rules.Events:
        yield events.RoundBegan(1)

    def waiting(self, state: State) -> Ask | Dice | Result:
        return rules.waiting(state, self.options.rounds)

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        return rules.legal_actions(self.content, state, seat)

    def act(self, state: State, seat: int, action: Action) -> rules.Events:
        return rules.act(self.content, state, seat, action, self.options.rounds)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> rules.Events:
        return rules.rolled(dice, faces[0])

    def prompt(self, state: State, seat: int) -> str:
        return wording.prompt(self.content, state, seat)

    def label(self, state: State, seat: int, action: Action) -> str:
        return wording.label(action)

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return wording.why_not(self.content)

    def view(self, state: State, viewer: Viewer) -> View:
        return view_of(state, viewer, self.options.rounds)

    def redraw(self, state: State, seat: int | None, rng: Random) -> None:
        redraw(state, seat, rng)

    def scores(self, state: State) -> Sequence[int]:
        return list(state.points)

    def faults(self, state: State) -> Iterator[str]:
        return checks.faults(state)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        return bot.rate(self.content, state, seat, actions)

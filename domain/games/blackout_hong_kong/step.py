"""The shape that every phase and every question shares, and the turn order within a phase (BO5)."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from domain.contract.action import Action
from domain.contract.chance import Chance, Draw
from domain.contract.event import Event, PublicEvent
from domain.games.blackout_hong_kong.content import Content
from domain.games.blackout_hong_kong.state import PhaseName, State
from domain.games.blackout_hong_kong.words import PHASE_TITLES
from domain.pieces.words import who

Public = PublicEvent[State, Content]
Events = Iterator[Event[State, Content]]


class EndTurn(Action, frozen=True):
    pass


class PhaseBegan(Public, frozen=True):
    phase: PhaseName
    deciding: tuple[int, ...] = ()
    queue: tuple[int, ...] = ()

    def apply(self, state: State) -> None:
        state.phase, state.passes = self.phase, 0
        state.deciding, state.queue = list(self.deciding), list(self.queue)

    def sentence(self, content: Content) -> str:
        if self.phase not in PHASE_TITLES:
            return "The table is laid." if self.phase == "set-up" else "The last round is over."
        return f"Phase {list(PHASE_TITLES).index(self.phase) + 1}: {PHASE_TITLES[self.phase]}."


class TurnEnded(Public, frozen=True):
    seat: int

    def apply(self, state: State) -> None:
        state.queue.remove(self.seat)
        state.unused, state.search = [], None

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} is done."


class Step(ABC):
    """One question, with its legal answers, their effects and their words."""

    question: ClassVar[str]
    rule: ClassVar[str]
    """What an action from some other part of the round is told."""

    def __init__(self, content: Content) -> None:
        self.content = content

    @abstractmethod
    def prompt(self, state: State, seat: int) -> str: ...

    @abstractmethod
    def actions(self, state: State, seat: int) -> Iterator[Action]: ...

    @abstractmethod
    def act(self, state: State, seat: int, action: Action) -> Events: ...

    @abstractmethod
    def label(self, state: State, seat: int, action: Action) -> str: ...

    def why_not(self, state: State, seat: int, action: Action) -> str | None:
        return None

    def has_choice(self, state: State, seat: int) -> bool:
        """BO36: whether there is anything to do but end the turn."""
        return any(not isinstance(action, EndTurn) for action in self.actions(state, seat))


class Phase(Step):
    """A phase lasts while it waits for a chance, or some seat is deciding or has a turn to come."""

    name: ClassVar[PhaseName]

    def begin(self, state: State) -> Events:
        seats = tuple(seat for seat in state.turn_order if self.has_choice(state, seat))
        yield PhaseBegan(self.name, queue=seats)

    def advance(self, state: State) -> Events:
        """All that happens next without a choice."""
        while state.queue and not self.has_choice(state, state.queue[0]):
            yield TurnEnded(state.queue[0])

    def step(self, state: State) -> Step:
        return self

    def chance(self, state: State) -> Chance | None:
        return None

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        raise NotImplementedError(f"The phase {self.name} draws nothing")

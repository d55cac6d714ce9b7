"""The events of one command, which are stored together or not at all."""

from typing import TypeVar

from msgspec import Struct

from domain.contract.event import AnyEvent
from domain.match.engine_events import ActionTaken, ChanceResolved, EngineEvent, MatchStarted, ProposalClosed
from domain.match.engine_version import ENGINE_VERSION
from domain.match.record import Clocks, Waits

EventT = TypeVar("EventT", bound=AnyEvent)


class Decision(Struct, frozen=True, gc=False):
    """The events that a command will store. `rules` is the version of the rules that decided it."""

    events: tuple[AnyEvent, ...]
    waits: Waits
    rules: int
    inherited: bool = False
    by: str | None = None
    """The player who gave the command. Read it with `actor_of`, which also knows engine version 1."""
    engine: int = ENGINE_VERSION
    clocks: Clocks | None = None

    def find(self, kind: type[EventT]) -> EventT | None:
        for event in self.events:
            if isinstance(event, kind):
                return event
        return None

    @property
    def cause(self) -> AnyEvent:
        """The event that says which command this was. Only a proposal's lapse can come before it."""
        return self.events[isinstance(self.events[0], ProposalClosed) and len(self.events) > 1]

    @property
    def game_events(self) -> list[AnyEvent]:
        return [event for event in self.events if not isinstance(event, EngineEvent)]


class Commit(Decision, frozen=True, kw_only=True):
    """A decision with its place in the log. `time` is in milliseconds since 1970, UTC."""

    first: int
    time: int

    @classmethod
    def of(cls, decision: Decision, after: int, time: int, by: str | None) -> "Commit":
        return cls(
            decision.events,
            decision.waits,
            decision.rules,
            decision.inherited,
            by,
            first=after + 1,
            time=time,
        )

    @property
    def version(self) -> int:
        return self.first + len(self.events) - 1

    @property
    def action(self) -> ActionTaken | None:
        return self.events[0] if isinstance(self.events[0], ActionTaken) else None

    @property
    def is_play(self) -> bool:
        """Whether it is part of the game itself: its set-up, an action or a chance."""
        return isinstance(self.events[0], (ActionTaken, ChanceResolved)) or bool(self.find(MatchStarted))

    @property
    def shows_something_new(self) -> bool:
        """Whether it rolled, drew or revealed."""
        return isinstance(self.events[0], ChanceResolved) or any(event.reveals for event in self.events)

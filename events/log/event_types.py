"""Turns a stored event back into today's class for it, upcasting it if its schema is older."""

from functools import cache, reduce
from operator import or_
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct, defstruct

from domain.codec import from_data, json_reader
from domain.contract.event import AnyEvent, Event
from domain.contract.game import AnyGame
from domain.contract.upcasting import upcast
from domain.match.all_events import ENGINE_EVENTS
from domain.match.record import Clocks, Waits


class Unreadable(Event[Any, Any], frozen=True):
    """In place of an event that the installed code cannot read. It is a secret until the match ends."""

    # It is not known what it showed, so an undo across it needs consent.
    reveals = True
    stored_as: str
    why: str
    data: dict[str, Any]
    stored_version: int = 1

    def apply(self, state: Any) -> None:
        raise ValueError(f"The stored event {self.stored_as} cannot be read: {self.why}")

    def sentence(self, content: Any) -> str:
        return f"An event of the type {self.stored_as} cannot be put into words without its game."


class StoredBody(Struct, gc=False, kw_only=True):
    """What is read of an `envelope.Body`."""

    time: int
    data: Any
    inherited: bool = False
    rules: int | None = None
    waits: Waits | None = None
    engine: int | None = None
    by: str | None = None
    clocks: Clocks | None = None


class _UntypedBody(StoredBody, gc=False, kw_only=True):
    type: str
    v: int
    data: Raw


def _body_of(kind: type[AnyEvent]) -> Any:
    """It reads an event of today's schema in one pass."""
    fields: list[Any] = [("v", Literal[kind.schema_version]), ("data", kind)]
    return defstruct(kind.__name__, fields, bases=(StoredBody,), tag=True, kw_only=True)


class EventTypes:
    def __init__(self, kinds: tuple[type[AnyEvent], ...]) -> None:
        self._kinds = {kind.__name__: kind for kind in kinds}
        if twice := sorted({kind.__name__ for kind in kinds if self._kinds[kind.__name__] is not kind}):
            raise TypeError(f"An event's name must be its own, and not the engine's: {', '.join(twice)}")
        self._read_current = json_reader(reduce(or_, map(_body_of, self._kinds.values())))

    def bodies(self, stored: list[bytes]) -> list[StoredBody]:
        """The `data` of each is its event."""
        try:
            return list(map(self._read_current, stored))
        except Exception:
            found = list(map(json_reader(_UntypedBody), stored))
            for body in found:
                body.data = self.read(body.type, body.v, body.data)
            return found

    def read(self, name: str, version: int, stored: Raw) -> AnyEvent:
        kind = self._kinds.get(name)
        try:
            if kind is None:
                raise LookupError("the installed code has no such event")
            if version == kind.schema_version:
                event: AnyEvent = json_reader(kind)(stored)
                return event
            return from_data(upcast(msgspec.json.decode(stored), version, kind), kind)
        except Exception as error:
            return Unreadable(name, str(error) or repr(error), msgspec.json.decode(stored), version)


def event_types_of(game: type[AnyGame] | None) -> EventTypes:
    """The engine's events, and the game's if one is given."""
    return _with_the_engines(tuple(game.event_types) if game else ())


@cache
def _with_the_engines(kinds: tuple[type[AnyEvent], ...]) -> EventTypes:
    return EventTypes((*ENGINE_EVENTS, *kinds))

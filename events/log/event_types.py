"""Turns a stored event back into today's class for it, upcasting it if its schema is older."""

from functools import cache
from typing import Any

import msgspec
from msgspec import Raw

from domain.codec import from_data, json_reader
from domain.contract.event import AnyEvent, Event
from domain.contract.game import AnyGame
from domain.contract.upcasting import upcast
from domain.match.all_events import ENGINE_EVENTS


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


class EventTypes:
    def __init__(self, kinds: tuple[type[AnyEvent], ...]) -> None:
        self._kinds = {kind.__name__: kind for kind in kinds}
        self._readers = {name: json_reader(kind) for name, kind in self._kinds.items()}
        if twice := sorted({kind.__name__ for kind in kinds if self._kinds[kind.__name__] is not kind}):
            raise TypeError(f"An event's name must be its own, and not the engine's: {', '.join(twice)}")

    def read(self, name: str, version: int, stored: Raw) -> AnyEvent:
        kind = self._kinds.get(name)
        try:
            if kind is None:
                raise LookupError("the installed code has no such event")
            if version == kind.schema_version:
                event: AnyEvent = self._readers[name](stored)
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

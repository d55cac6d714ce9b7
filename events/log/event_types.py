"""Turns a stored event back into today's class for it, upcasting it if its schema is older."""

from functools import cache
from typing import Any

import msgspec
from msgspec import Raw

from domain.codec import from_data, json_reader
from domain.contract.event import AnyEvent, Event
from domain.contract.game import AnyGame, defined_in
from domain.match import engine_events, table_events

ENGINE_EVENTS = defined_in(engine_events.EngineEvent, engine_events, table_events)


class Unreadable(Event[Any, Any], frozen=True):
    """Stands in for an event that this version of its game cannot read, so that the rest still can be."""

    stored_as: str
    why: str

    def apply(self, state: Any) -> None:
        raise ValueError(f"The stored event {self.stored_as} cannot be read: {self.why}")

    def sentence(self, content: Any) -> str:
        return f"An event of the type {self.stored_as} cannot be read by this version of the game."


class EventTypes:
    def __init__(self, kinds: tuple[type[AnyEvent], ...]) -> None:
        self._kinds = {kind.__name__: kind for kind in kinds}
        self._readers = {name: json_reader(kind) for name, kind in self._kinds.items()}
        if len(self._kinds) != len(kinds):
            twice = sorted({kind.__name__ for kind in kinds if self._kinds[kind.__name__] is not kind})
            raise TypeError(f"An event's name must be its own, and not the engine's: {', '.join(twice)}")

    def read(self, name: str, version: int, stored: Raw) -> AnyEvent:
        kind = self._kinds.get(name)
        if kind is None or version > kind.schema_version:
            return Unreadable(name, f"version {version} of it is unknown")
        try:
            if version == kind.schema_version:
                event: AnyEvent = self._readers[name](stored)
                return event
            data = msgspec.json.decode(stored)
            for old in range(version, kind.schema_version):
                data = kind.upcasters[old](data)
            return from_data(data, kind)
        except (msgspec.ValidationError, KeyError) as error:
            return Unreadable(name, repr(error))


@cache
def event_types_of(game: type[AnyGame] | None) -> EventTypes:
    """The engine's events, and the game's if one is given."""
    return EventTypes((*ENGINE_EVENTS, *(game.event_types if game else ())))

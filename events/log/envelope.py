"""A commit as it is stored: a canonical JSON body and a hash for each of its events."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.codec import to_data
from domain.match.commit import Commit
from domain.match.engine_events import Resigned
from domain.match.record import Clocks, Waits
from domain.match.table_events import ClockRanOut
from events.log.chain import canonical_json, link
from events.log.event_types import EventTypes

_event_of = attrgetter("data")


class Body(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that is hashed of one event. The fields from `rules` on are only on a command's last event."""

    seq: int
    type: str
    v: int
    time: int
    data: dict[str, Any]
    inherited: bool = False
    rules: int | None = None
    waits: Waits | None = None
    engine: int | None = None
    by: str | None = None
    clocks: Clocks | None = None


class Entry(Struct, frozen=True, array_like=True, gc=False):
    version: int
    bodies: list[bytes]
    hashes: list[str]

    @property
    def first(self) -> int:
        return self.version - len(self.bodies) + 1

    @property
    def head(self) -> str:
        return self.hashes[-1]


def encode_commits(commits: Iterable[Commit], seed: bytes, previous: str) -> list[Entry]:
    """The commits as entries that carry on the chain from the hash `previous`."""
    entries = []
    for commit in commits:
        bodies, hashes = [], []
        for seq, event in enumerate(commit.events, commit.first):
            is_last = seq == commit.version
            closing = (commit.rules, commit.waits, commit.engine, commit.by, commit.clocks) if is_last else ()
            name, version = type(event).__name__, event.schema_version
            body = Body(seq, name, version, commit.time, to_data(event), commit.inherited, *closing)
            bodies.append(canonical_json(to_data(body)))
            hashes.append(previous := link(previous, seed, seq, bodies[-1]))
        entries.append(Entry(commit.version, bodies, hashes))
    return entries


def decode_commits(entries: Iterable[Entry], event_types: EventTypes) -> list[Commit]:
    return [decode_commit(entry, event_types) for entry in entries]


def decode_commit(entry: Entry, event_types: EventTypes) -> Commit:
    bodies = event_types.bodies(entry.bodies)
    events, body = list(map(_event_of, bodies)), bodies[-1]
    if body.engine is None and type(events[0]) is ClockRanOut:
        # Engine version 1 stored a forfeit as a plain resignation.
        events = [replace(each, why="clock") if isinstance(each, Resigned) else each for each in events]
    return Commit(
        tuple(events),
        body.waits or Waits(),
        body.rules or 0,
        body.inherited,
        body.by,
        body.engine or 1,
        body.clocks,
        first=entry.version - len(events) + 1,
        time=body.time,
    )

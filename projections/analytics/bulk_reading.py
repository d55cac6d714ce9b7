"""Reads a whole log several times faster than unsealing each entry, and to the same commits."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import msgspec
from msgspec import Raw, Struct

from domain.codec import from_data
from domain.event import AnyEvent
from domain.game import AnyGame
from domain.match.commit import Commit
from domain.match.ledger import Waits
from events.envelope import Entry, unseal
from events.vocabulary import ENGINE_EVENTS, vocabulary


class _Body(Struct, gc=False):
    seq: int
    type: str
    v: int
    time: int
    data: Raw
    inherited: bool = False
    rules: int | None = None
    waits: Waits | None = None


_read_body = msgspec.json.Decoder(_Body).decode


def read_commits(entries: Iterable[Entry], game: type[AnyGame]) -> list[Commit]:
    readers, commits = _readers(game), []
    for entry in entries:
        bodies = list(map(_read_body, entry.bodies))
        try:
            events = tuple([readers[body.type, body.v](body.data) for body in bodies])
        except (KeyError, msgspec.ValidationError):
            # It needs upcasting, or cannot be read at all.
            commits.append(unseal(entry, vocabulary(game)))
            continue
        last = bodies[-1]
        waits, rules = last.waits or Waits(), last.rules or 0
        commits.append(Commit(events, waits, rules, last.inherited, first=bodies[0].seq, time=last.time))
    return commits


@cache
def _readers(game: type[AnyGame]) -> Mapping[tuple[str, int], Callable[[Raw], AnyEvent]]:
    def other(kind: type, value: object) -> Any:
        return from_data(value, kind)

    return {
        (kind.__name__, kind.schema_version): msgspec.json.Decoder(kind, dec_hook=other).decode
        for kind in (*ENGINE_EVENTS, *game.event_types)
    }

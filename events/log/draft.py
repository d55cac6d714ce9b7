"""What a command will store, in any kind of log, and what it will answer."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from events.log.due import DueKind
from events.log.envelope import Entry
from events.log.live import Published
from events.store.room import Growth

Write = tuple[object, ...]
"""A Redis command whose second word is its key."""


class Receipt(Struct, frozen=True, omit_defaults=True):
    version: int
    hash: str
    seat: int | None = None
    proposal: str | None = None


class Append(Struct, frozen=True, gc=False):
    """Entries for the log with this key, if it still ends with the hash `previous`."""

    log: str
    previous: str
    entries: Sequence[Entry]
    published: Published
    also: Sequence[Write] = ()
    """What is written with the entries."""
    due: Mapping[DueKind, int] = {}


class Draft(Struct, frozen=True, gc=False):
    """Its appends are stored together or not at all, so their keys must share one hash tag."""

    receipts: str
    """The key under which the receipt is stored."""
    receipt: Receipt
    appends: Sequence[Append] = ()
    growth: Growth = "more"

    @property
    def events(self) -> int:
        return sum(len(entry.bodies) for append in self.appends for entry in append.entries)

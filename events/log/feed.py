"""The feed: a pointer for each append, in a stream for each partition. Projections and programs follow it."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from domain.match.record import Span
from events.store import clock, keys
from events.store.dates import DAY
from events.store.room import EVEN_IF_FULL
from events.store.store import Store
from events.store.text import text_of

KEPT_DAYS, MOST_POINTERS = 7, 256_000

# Two keepers may trim at once, and the start must never go back.
_NOTE_START = f"""{EVEN_IF_FULL}
local time, number = string.match(redis.call('HGET', KEYS[1], ARGV[1]) or '0-0', '(%d+)-(%d+)')
local later = ARGV[3] - time
if later > 0 or (later == 0 and ARGV[4] - number > 0) then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end
"""

Checkpoints = Mapping[int, str]
"""For each partition, the id of the last pointer that a projection has dealt with."""


class Moved(NamedTuple):
    spans: dict[str, Span]
    """For each match, the first and the last seq that were appended."""
    checkpoints: dict[int, str]
    has_more: bool


class Pointer(NamedTuple):
    id: tuple[int, int]
    partition: int
    match: str
    first: int
    version: int


def read_feed(store: Store, after: Checkpoints, limit_per_partition: int = 200) -> Moved:
    """The matches that have moved since the checkpoints, and the checkpoints that then hold."""
    pages, spans = _pages(store, after, limit_per_partition), dict[str, Span]()
    for each in chain(*pages):
        spans[each.match] = min(each.first, spans.get(each.match, (each.first,))[0]), each.version
    checkpoints = {page[-1].partition: "{}-{}".format(*page[-1].id) for page in pages}
    return Moved(spans, checkpoints, any(len(page) == limit_per_partition for page in pages))


def read_pointers(store: Store, after: Checkpoints, limit_per_partition: int) -> list[Pointer]:
    """In order of time, and only as far as every partition has been read."""
    pages = _pages(store, after, limit_per_partition)
    horizon = min((page[-1].id for page in pages if len(page) == limit_per_partition), default=None)
    return sorted(each for each in chain(*pages) if horizon is None or each.id <= horizon)


def _pages(store: Store, after: Checkpoints, limit: int) -> list[list[Pointer]]:
    batch = store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrange(keys.FEED(partition), f"({after.get(partition, 0)}", "+", limit)
    return [[_pointer(number, *each) for each in page] for number, page in enumerate(batch.execute()) if page]


def _pointer(partition: int, entry_id: bytes, fields: Mapping[bytes, bytes]) -> Pointer:
    # One from a restore or a migration stands for the whole match, and has no `first`.
    first = int(fields.get(b"first", 1))
    return Pointer(
        pointer_id(entry_id.decode()), partition, text_of(fields[b"match"]), first, int(fields[b"version"])
    )


def feed_starts(store: Store) -> dict[int, tuple[int, int]]:
    """For each partition that has been trimmed, the last pointer to go. Read it after the pointers."""
    stored = store.redis.hgetall(keys.FEED_STARTS())
    return {int(partition): pointer_id(text_of(last)) for partition, last in stored.items()}


def pointer_id(text: str) -> tuple[int, int]:
    time, _, number = text.partition("-")
    return int(time), int(number or 0)


def trim_feed(store: Store, followed: Sequence[Checkpoints]) -> None:
    """Drops the pointers that are too old or too many, but none that one of these readers has yet to read."""
    oldest = clock.now() - KEPT_DAYS * DAY, 0
    for partition in range(store.partitions):
        key = keys.FEED(partition)
        read_by_all = min(pointer_id(each.get(partition, "0")) for each in followed)
        while True:
            extra = store.redis.xlen(key) - MOST_POINTERS // store.partitions
            most = read_by_all if extra > 0 else min(read_by_all, oldest)
            page = store.redis.xrange(
                key, "-", "{}-{}".format(*most), min(extra, 1000) if extra > 0 else 1000
            )
            if not page:
                break
            time, number = pointer_id(last := text_of(page[-1][0]))
            # Noted first, so that no follower can miss a pointer and not be told.
            store.redis.eval(_NOTE_START, 1, keys.FEED_STARTS(), partition, last, time, number)
            store.replicas.confirm_all()
            store.redis.xtrim(key, minid=f"{time}-{number + 1}", approximate=False)


def feed_ends(store: Store) -> dict[int, str]:
    batch = store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrevrange(keys.FEED(partition), count=1)
    return {partition: page[0][0].decode() for partition, page in enumerate(batch.execute()) if page}

"""The feed: a pointer for each append, in a stream for each partition. Projections follow it."""

from collections.abc import Mapping
from typing import NamedTuple

from domain.match.record import Span
from events.store import keys
from events.store.store import Store
from events.store.text import text_of

Checkpoints = Mapping[int, str]
"""For each partition, the id of the last pointer that a projection has dealt with."""


class Moved(NamedTuple):
    spans: dict[str, Span]
    """For each match, the first and the last seq that were appended."""
    checkpoints: dict[int, str]
    has_more: bool


def read_feed(store: Store, after: Checkpoints, limit_per_partition: int = 200) -> Moved:
    """The matches that have moved since the checkpoints, and the checkpoints that then hold."""
    batch = store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrange(keys.FEED(partition), f"({after.get(partition, 0)}", "+", limit_per_partition)
    pages = {partition: page for partition, page in enumerate(batch.execute()) if page}
    spans: dict[str, Span] = {}
    for _, pointer in (each for page in pages.values() for each in page):
        # A pointer from a restore, or from store format 1, has no `first`.
        match_id, first = text_of(pointer[b"match"]), int(pointer.get(b"first", 1))
        spans[match_id] = min(first, spans.get(match_id, (first,))[0]), int(pointer[b"version"])
    checkpoints = {partition: page[-1][0].decode() for partition, page in pages.items()}
    return Moved(spans, checkpoints, any(len(page) == limit_per_partition for page in pages.values()))


def feed_ends(store: Store) -> dict[int, str]:
    batch = store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrevrange(keys.FEED(partition), count=1)
    return {partition: page[0][0].decode() for partition, page in enumerate(batch.execute()) if page}

"""The feed: a pointer for each append, in a stream for each partition. Projections follow it."""

from collections.abc import Mapping
from typing import NamedTuple

from events.store import keys
from events.store.store import Store

Checkpoints = Mapping[int, str]
"""For each partition, the id of the last pointer that a projection has dealt with."""


class Moved(NamedTuple):
    versions: dict[str, int]
    checkpoints: dict[int, str]
    has_more: bool

    @property
    def match_ids(self) -> list[str]:
        return list(self.versions)


def read_feed(store: Store, after: Checkpoints, limit_per_partition: int = 200) -> Moved:
    """The matches that have moved since the checkpoints, and the checkpoints that then hold."""
    batch = store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrange(keys.FEED(partition), f"({after.get(partition, 0)}", "+", limit_per_partition)
    pages = {partition: page for partition, page in enumerate(batch.execute()) if page}
    moved = {fields[b"match"]: fields[b"version"] for page in pages.values() for _, fields in page}
    versions = {match_id.decode(): int(version) for match_id, version in moved.items()}
    checkpoints = {partition: page[-1][0].decode() for partition, page in pages.items()}
    return Moved(versions, checkpoints, any(len(page) == limit_per_partition for page in pages.values()))


def feed_ends(store: Store) -> dict[int, str]:
    batch = store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrevrange(keys.FEED(partition), count=1)
    return {partition: page[0][0].decode() for partition, page in enumerate(batch.execute()) if page}

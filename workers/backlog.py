"""How far the workers are behind, read from the store itself."""

from typing import NamedTuple

from events.log.due import DueKind
from events.store import clock, keys
from events.store.store import Store
from projections.stored.projection import Projection


class Backlog(NamedTuple):
    matches: int
    longest_seconds: float


def overdue(store: Store, kind: DueKind) -> Backlog:
    now, batch = clock.now(), store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        key = keys.DUE(partition, kind)
        batch.zcount(key, "-inf", now).zrangebyscore(key, "-inf", now, 0, 1, withscores=True)
    replies = batch.execute()
    oldest = min((time for first in replies[1::2] for _, time in first), default=now)
    return Backlog(sum(replies[::2]), (now - oldest) / 1000)


def lag_seconds(store: Store, projection: Projection) -> float:
    """The age of the oldest command that the projection has not taken in."""
    reached = store.redis.hgetall(keys.CHECKPOINT(projection.name))
    batch = store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        after = reached.get(b"%d" % partition, b"0")
        batch.xrange(keys.FEED(partition), b"(" + after, "+", 1)
    # A pointer's id starts with the time at which Redis stored it.
    times = [int(pointer.partition(b"-")[0]) for first in batch.execute() for pointer, _ in first]
    return max(0, clock.now() - min(times)) / 1000 if times else 0

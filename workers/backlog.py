"""How far the workers are behind, read from the store itself."""

from typing import NamedTuple

from events.log.due import DueKind
from events.store import clock, keys
from events.store.store import Store
from projections.stored import generations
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


def failed_matches(store: Store, projection: Projection) -> int:
    generation = generations.current(store.redis, projection.name)
    return int(store.redis.hlen(keys.FAILED_FROM(projection.name, generation)))


def lag_seconds(store: Store, projection: Projection) -> float:
    """The age of the oldest command that the projection has not taken in, or has failed on."""
    redis, name = store.redis, projection.name
    generation = generations.current(redis, name)
    reached, batch = redis.hgetall(keys.CHECKPOINT(name, generation)), redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrange(keys.FEED(partition), b"(" + reached.get(b"%d" % partition, b"0"), "+", 1)
    # A pointer's id starts with the time at which Redis stored it.
    times = [int(pointer.partition(b"-")[0]) for first in batch.execute() for pointer, _ in first]
    times += [since for _, since in redis.zrange(keys.FAILED_SINCE(name, generation), 0, 0, withscores=True)]
    return max(0, clock.now() - min(times)) / 1000 if times else 0

"""How far the workers are behind, read from the store itself."""

from typing import NamedTuple

from events.log.due import DueKind, time_of
from events.log.feed import pointer_id
from events.store import clock, keys
from events.store.store import Store
from projections.stored import generations
from projections.stored.projection import Projection


class Oldest(NamedTuple):
    """The work that has waited longest."""

    time: int
    which: object


def overdue(store: Store, kind: DueKind) -> tuple[int, Oldest | None]:
    now, batch = clock.now(), store.redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        key = keys.DUE(partition, kind)
        batch.zcount(key, "-inf", now).zrangebyscore(key, "-inf", now, 0, 1, withscores=True)
    replies = batch.execute()
    firsts = (Oldest(time_of(score), match_id) for first in replies[1::2] for match_id, score in first)
    return sum(replies[::2]), min(firsts, default=None)


def failed_matches(store: Store, projection: Projection) -> int:
    generation = generations.current(store.redis, projection.name)
    return int(store.redis.hlen(keys.FAILED_FROM(projection.name, generation)))


def unprojected(store: Store, projection: Projection) -> Oldest | None:
    """The oldest command that the projection has not taken in, or has failed on."""
    redis, name = store.redis, projection.name
    generation = generations.current(redis, name)
    reached, batch = generations.checkpoints(redis, name, generation), redis.pipeline(transaction=False)
    for partition in range(store.partitions):
        batch.xrange(keys.FEED(partition), f"({reached.get(partition, 0)}", "+", 1)
    # A pointer's id starts with the time at which Redis stored it.
    found = [Oldest(pointer_id(each.decode())[0], each) for first in batch.execute() for each, _ in first]
    failed = redis.zrange(keys.FAILED_SINCE(name, generation), 0, 0, withscores=True)
    return min([*found, *(Oldest(int(since), match_id) for match_id, since in failed)], default=None)

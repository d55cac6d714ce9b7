"""What each match needs a worker for, and when. The append records it, so a lost RQ job loses nothing."""

from collections.abc import Mapping
from typing import Literal, get_args

from domain.match.clocks import next_deadline
from domain.match.record import MatchRecord
from domain.match.undo import bots_wait_until
from events.store import keys
from events.store.store import Store
from events.store.text import text_of

DueKind = Literal["chance", "bot", "deadline"]
DUE_KINDS: tuple[DueKind, ...] = get_args(DueKind)

_AT_ONCE = 2**50
"""Taken from the time of work that need not wait, so that it is due even if the clock is set back."""

_CORRECT = """
local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if (last and last[1] or '0-0') ~= ARGV[2] .. '-0' then return end
if ARGV[3] == '' then return redis.call('ZREM', KEYS[2], ARGV[1]) end
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[1])
"""


def due_times(record: MatchRecord) -> Mapping[DueKind, int]:
    due: dict[DueKind, int] = {}
    if record.is_at_limit:
        return due
    if record.waits.on == "chance":
        due["chance"] = record.updated - _AT_ONCE
    if record.bots_asked():
        until = bots_wait_until(record)
        due["bot"] = until if until > record.updated else record.updated - _AT_ONCE
    if (record.terms.clock or record.away) and (deadline := next_deadline(record)):
        due["deadline"] = deadline
    return due


def time_of(score: float) -> int:
    return int(score) % _AT_ONCE


class Due:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._correct = store.redis.register_script(_CORRECT)

    def matches(self, kind: DueKind, now: int, limit_per_partition: int = 20) -> list[str]:
        """Matches that are due by now, the longest waiting first."""
        batch = self._store.redis.pipeline(transaction=False)
        for partition in range(self._store.partitions):
            key = keys.DUE(partition, kind)
            batch.zrangebyscore(key, "-inf", now, 0, limit_per_partition, withscores=True)
        found = sorted((time_of(time), match_id) for members in batch.execute() for match_id, time in members)
        return [text_of(match_id) for _, match_id in found]

    def correct(self, kind: DueKind, match_id: str, version: int, time: int | None) -> None:
        """Set or clear a match's time, unless an append has since recorded a newer one."""
        store = self._store
        names = [store.match_key(match_id, keys.LOG), keys.DUE(store.partition_of(match_id), kind)]
        self._correct(names, [match_id, version, "" if time is None else time])

    def drop(self, kind: DueKind, match_id: str) -> None:
        self._store.redis.zrem(keys.DUE(self._store.partition_of(match_id), kind), match_id)

    def postpone(self, kind: DueKind, match_id: str, until: int) -> None:
        key = keys.DUE(self._store.partition_of(match_id), kind)
        self._store.redis.zadd(key, {match_id: until}, xx=True)

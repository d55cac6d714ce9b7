"""Holds an answer back until replicas have what it acknowledges.

WAIT counts only the writes of its own connection, so each wait follows a write. Replication keeps order:
a replica that has that write has all before it.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from redis import RedisError

from domain.contract.refusal import Busy
from events.store import keys
from events.store.connection import is_cluster, primary_of
from events.store.room import EVEN_IF_FULL

_WAIT_MS = 2000
# Enough keys for each primary of a large cluster to hold at least one.
_PROBES = [keys.REPLICA_PROBE(number) for number in range(256)]

# Writes the same value again, for WAIT to count. If it is gone, a failover has lost the command.
_WRITE_AGAIN = f"""{EVEN_IF_FULL}
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
return 1
"""
_PROBE = f"{EVEN_IF_FULL}return redis.call('SET', KEYS[1], 1)"


class NotReplicated(Busy):
    code = "not_replicated"

    def __init__(self) -> None:
        super().__init__(
            "The store's replica has not confirmed this, so it may or may not stand. "
            "Try again with the same Idempotency-Key."
        )


def has_replicas(redis: Any) -> bool:
    if is_cluster(redis):
        return any("slave" in node["flags"] for node in redis.cluster_nodes().values())
    attached = [each for name, each in redis.info("replication").items() if re.fullmatch(r"slave\d+", name)]
    # A backup tool, such as `redis-cli --rdb`, is listed too, but listens on no port.
    return any(each["port"] and each["state"] == "online" for each in attached)


@dataclass
class Replicas:
    _redis: Any
    chosen: int | None
    """By the operator."""
    needed: int = 0

    def settle(self) -> None:
        """Once a replica has been seen, the store needs one until the operator chooses otherwise."""
        recorded = int(self._redis.get(keys.REPLICAS()) or 0)
        self.needed = (recorded or int(has_replicas(self._redis))) if self.chosen is None else self.chosen
        if self.needed != recorded:
            # A full Redis, or a replica, takes no write.
            with suppress(RedisError):
                self._redis.set(keys.REPLICAS(), self.needed)

    def notice_new(self) -> None:
        if self.chosen is None and not self.needed:
            self.settle()

    def confirm(self, key: str, field: str, value: bytes) -> None:
        """Returns when the replicas have this field of a hash."""
        if self.needed:
            self._write_and_wait(primary_of(self._redis, key), "EVAL", _WRITE_AGAIN, 1, key, field, value)

    def confirm_all(self) -> None:
        """Returns when the replicas have all that has been written so far."""
        if self.needed:
            probes = {primary_of(self._redis, probe): probe for probe in _PROBES}
            for primary, probe in probes.items():
                self._write_and_wait(primary, "EVAL", _PROBE, 1, probe)

    def _write_and_wait(self, primary: Any, *write: object) -> None:
        batch = primary.pipeline(transaction=False)
        written, confirmed = batch.execute_command(*write).wait(self.needed, _WAIT_MS).execute()
        if not written or confirmed < self.needed:
            raise NotReplicated

"""Holds an answer back until replicas have what it acknowledges.

WAIT counts only the writes of its own connection, so each wait follows a write. Replication keeps order:
a replica that has that write has all before it.
"""

from dataclasses import dataclass
from typing import Any

from domain.contract.refusal import Busy
from events.store.connection import is_cluster, primary_of

_WAIT_MS = 2000
# Enough to fall on every primary of a cluster of some dozens.
_MARKS = [f"ts:cache:replicated:{number}" for number in range(256)]

# If the answer is gone, this is a promoted replica that never had the command.
_WRITE_AGAIN = """
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
return 1
"""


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
    return bool(redis.info("replication").get("connected_slaves"))


@dataclass(frozen=True)
class Replicas:
    _redis: Any
    needed: int

    def confirm(self, key: str, field: str, value: bytes) -> None:
        """Returns when the replicas have this field of a hash."""
        if self.needed:
            self._write_and_wait(primary_of(self._redis, key), "EVAL", _WRITE_AGAIN, 1, key, field, value)

    def confirm_all(self) -> None:
        """Returns when the replicas have all that has been written so far."""
        if self.needed:
            marks = {primary_of(self._redis, mark): mark for mark in _MARKS}
            for primary, mark in marks.items():
                self._write_and_wait(primary, "SET", mark, 1)

    def _write_and_wait(self, primary: Any, *write: object) -> None:
        batch = primary.pipeline(transaction=False)
        written, confirmed = batch.execute_command(*write).wait(self.needed, _WAIT_MS).execute()
        if not written or confirmed < self.needed:
            raise NotReplicated

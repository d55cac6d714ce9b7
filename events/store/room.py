"""How full Redis is. Its last part is a reserve, for ending and deleting things, and for the operator."""

from contextlib import suppress
from typing import Any, Literal

from redis import ConnectionError as NoConnection
from redis import TimeoutError as NoReply
from redis.exceptions import OutOfMemoryError

from events.store.connection import primaries

Growth = Literal["new", "more", "end"]
"""What a write does: it makes something, carries something on, or ends it."""

EVEN_IF_FULL = "#!lua flags=allow-oom\n"
"""As a script's first line, it lets the script write past Redis's own limit."""
CROWDED = 0.7
"""From this share of the limit on, finished matches are archived without delay."""

MOST_USED: dict[Growth, float] = {"new": 0.8, "more": 0.9}
_ONE_WRITE = f"{EVEN_IF_FULL}return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))"


class NoRoom(OutOfMemoryError):
    """To a caller it is the same as Redis's own refusal."""


def write_even_if_full(redis: Any, command: str, key: str, *arguments: object) -> Any:
    return redis.eval(_ONE_WRITE, 1, key, command, *arguments)


class Room:
    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self.limit = 0
        """In bytes, over all primaries. 0 if there is none."""
        self.used = 0.0
        """The share of its limit that the fullest primary uses."""

    def look(self) -> None:
        """Each process does so every few seconds."""
        limits, shares = [], [0.0]
        for node in (nodes := primaries(self._redis)):
            with suppress(NoConnection, NoReply):
                memory = node.info("memory")
                limits.append(limit := memory.get("maxmemory", 0))
                counted = memory["used_memory"] - memory.get("mem_not_counted_for_evict", 0)
                shares.append(counted / limit if limit else 0)
        if limits:
            self.limit, self.used = min(limits) * len(nodes), max(shares)

    def has_room_for(self, growth: Growth) -> bool:
        if growth == "end" or self.used < MOST_USED[growth]:
            return True
        self.look()
        return self.used < MOST_USED[growth]

    def check(self, growth: Growth) -> None:
        if not self.has_room_for(growth):
            raise NoRoom(f"It uses {self.used:.0%} of its memory limit, and the rest is kept in reserve.")

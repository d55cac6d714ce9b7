"""Matches whose stored bytes have changed. Each is set aside, so that no process serves or counts it."""

import logging
import time
from contextlib import suppress

from redis import RedisError

from domain.contract.refusal import Refusal
from events.store import keys
from events.store.store import Store

logger = logging.getLogger(__name__)

_FRESH_SECONDS = 1


class Damaged(Refusal):
    code = "match_damaged"

    def __init__(self, part: str) -> None:
        super().__init__(
            f"This match is set aside, because the server's copy of {part} is damaged. "
            "Other matches are not affected. The server's operator may have it in a backup."
        )


class SetAside:
    def __init__(self, store: Store, records: bool = True) -> None:
        self._records = records
        self._redis = store.redis
        self._parts: dict[str, str] = {}
        self._fresh_until = 0.0

    def all(self) -> dict[str, str]:
        """The damaged part of each match."""
        stored = self._redis.hgetall(keys.DAMAGED())
        self._parts = {match_id.decode(): part.decode() for match_id, part in stored.items()}
        self._fresh_until = time.monotonic() + _FRESH_SECONDS
        return self._parts

    def refuse(self, match_id: str) -> None:
        """Raises if it is set aside. Every load asks, so Redis is read only once a second."""
        parts = self._parts if time.monotonic() < self._fresh_until else self.all()
        if match_id in parts:
            raise Damaged(parts[match_id])

    def add(self, match_id: str, part: str) -> Damaged:
        self._parts[match_id] = part
        # A full Redis, or a replica, takes no write. The next reader then finds the damage for itself.
        with suppress(RedisError):
            if self._records and self._redis.hsetnx(keys.DAMAGED(), match_id, part):
                logger.error("Match %s is set aside: the stored copy of %s is damaged.", match_id, part)
        return Damaged(part)

    def remove(self, match_id: str) -> None:
        self._parts.pop(match_id, None)
        self._redis.hdel(keys.DAMAGED(), match_id)

"""Rate limits. Those by address leave room for a class of 40 that shares one."""

import hashlib
import logging
import time
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal

from limits import parse
from limits.storage import MemoryStorage, RedisStorage, Storage
from redis import RedisError

from domain.contract.refusal import TooMany
from domain.memo import Memo
from events.store import keys

logger = logging.getLogger(__name__)

Limited = Literal[
    "sign-ups",
    "sign-ins",
    "sign-ins to one login",
    "commands",
    "new matches",
    "new matches from one address",
    "reads without a token",
    "changes to accounts",
    "mails",
    "tries of a code",
]

LIMITS: dict[Limited, str] = {
    "sign-ups": "400/hour",
    "sign-ins": "400/10 minutes",
    "sign-ins to one login": "15/10 minutes",
    "commands": "900/minute",
    "new matches": "120/hour",
    "new matches from one address": "2400/hour",
    "reads without a token": "1200/minute",
    "changes to accounts": "2000/hour",
    "mails": "6/hour",
    "tries of a code": "120/10 minutes",
}
_BATCH = 25
_SECONDS_ALONE = 5
"""Between tries of a Redis that has failed, so that not every request waits for it."""


@dataclass(slots=True)
class _Batch:
    allowed: int
    unsent: int = 0


class Limiter:
    def __init__(self, redis: Any | None, factor: int = 1) -> None:
        """With no Redis, nothing is limited. Each limit is `factor` times the usual one."""
        pool = redis and redis.connection_pool
        self._shared = RedisStorage("redis://", pool, keys.RATE_LIMITS("")) if pool else None
        self._alone_until = 0.0
        self._batches = Memo[tuple[Limited, str], _Batch](100_000)
        self.is_on, self.factor = self._shared is not None, factor

    def count(self, what: Limited, *whose: str, times: int = 1) -> int:
        """Returns how many are left. While Redis fails, each process counts by itself."""
        if self._shared and self.is_shared:
            try:
                return self._count(self._shared, what, whose, times)
            except RedisError as error:
                logger.warning("Rate limits are counted in each process, since their Redis fails: %s", error)
                self._alone_until = time.monotonic() + _SECONDS_ALONE
        return self.count_here(what, *whose, times=times)

    def count_in_batches(self, what: Limited, whose: str) -> None:
        """It asks Redis only once for each 25, so each process may let in 25 too many."""
        if (batch := self._batches[what, whose]) is None:
            most = _parsed(LIMITS[what]).amount * self.factor
            batch = self._batches.keep((what, whose), _Batch(min(_BATCH, most)))
        batch.unsent += 1
        if batch.unsent > batch.allowed:
            times, batch.unsent, batch.allowed = batch.unsent, 0, 0
            batch.allowed = min(_BATCH, self.count(what, whose, times=times))

    def count_here(self, what: Limited, *whose: str, times: int = 1) -> int:
        """In this process alone, which costs Redis nothing."""
        return self._count(self._own, what, whose, times) if self.is_on else _BATCH

    @property
    def is_shared(self) -> bool:
        return time.monotonic() >= self._alone_until

    @cached_property
    def _own(self) -> Storage:
        """Made late, since it starts a thread, which a fork would lose."""
        return MemoryStorage()

    def _count(self, windows: Storage, what: Limited, whose: tuple[str, ...], times: int) -> int:
        # Hashed, or a deleted account's login would stay readable in a key's name.
        limit = _parsed(LIMITS[what])
        key, most = (
            limit.key_for(what, hashlib.sha256(repr(whose).encode()).hexdigest()),
            limit.amount * self.factor,
        )
        if (left := most - windows.incr(key, limit.get_expiry(), amount=times)) >= 0:
            return left
        seconds = max(1, round(windows.get_expiry(key) - time.time()))
        if seconds > limit.get_expiry() + 1:
            # The clock has been set back, and the window would outlast its length.
            windows.clear(key)
            return most
        per = LIMITS[what].partition("/")[2]
        raise TooMany(f"Too many {what}: the limit is {most}/{per}. Try again in {seconds} s.", seconds)


_parsed = cache(parse)

"""Rate limits. Those by address leave room for a class of 40 that shares one."""

import hashlib
import logging
import time
from collections import Counter
from functools import cached_property
from typing import Any, Literal

from limits import parse
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter
from redis import RedisError

from domain.contract.refusal import TooMany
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
_PARSED = {what: parse(limit) for what, limit in LIMITS.items()}
_SECONDS_ALONE = 5
"""Between tries of a Redis that has failed, so that not every request waits for it."""


class Limiter:
    def __init__(self, redis: Any | None, factor: int = 1) -> None:
        self.factor = factor
        for k, v in LIMITS.items():
            _PARSED[k] = parse(v)
            _PARSED[k].amount *= factor
        """With no Redis, nothing is limited."""
        pool = redis and redis.connection_pool
        self._shared = (
            FixedWindowRateLimiter(RedisStorage("redis://", pool, keys.RATE_LIMITS(""))) if pool else None
        )
        self._alone_until = 0.0
        self.is_on = self._shared is not None
        self.streams = Counter[str]()
        """How many each caller has open in this process."""

    def count(self, what: Limited, *whose: str) -> None:
        """While Redis fails, each process counts by itself."""
        if self._shared is None:
            return
        if self.is_shared:
            try:
                _count(self._shared, what, whose)
                return
            except RedisError as error:
                logger.warning("Rate limits are counted in each process, since their Redis fails: %s", error)
                self._alone_until = time.monotonic() + _SECONDS_ALONE
        self.count_here(what, *whose)

    def count_here(self, what: Limited, *whose: str) -> None:
        """In this process alone, which costs Redis nothing."""
        if self.is_on:
            _count(self._own, what, whose)

    @property
    def is_shared(self) -> bool:
        return time.monotonic() >= self._alone_until

    @cached_property
    def _own(self) -> FixedWindowRateLimiter:
        """Made late, since it starts a thread, which a fork would lose."""
        return FixedWindowRateLimiter(MemoryStorage())


def _count(windows: FixedWindowRateLimiter, what: Limited, whose: tuple[str, ...]) -> None:
    # Hashed, or a deleted account's login would stay readable in a key's name.
    counted = (_PARSED[what], what, hashlib.sha256(repr(whose).encode()).hexdigest())
    if windows.hit(*counted):
        return
    seconds = max(1, round(windows.get_window_stats(*counted)[0] - time.time()))
    if seconds > _PARSED[what].get_expiry() + 1:
        # The clock has been set back, and the window would outlast its length.
        windows.clear(*counted)
        return
    raise TooMany(f"Too many {what}: the limit is {LIMITS[what]}. Try again in {seconds} s.", seconds)

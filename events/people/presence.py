"""Who has a match's live stream open, so that they are not also sent notices."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from events.store import clock
from events.store.connection import REDIS_ERRORS
from events.store.store import CACHE_PREFIX, Store

_LASTS_MS = 40_000
_RENEWED_MS = 10_000


class Presence:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis

    def streams_of(self, player: str) -> int:
        return int(self._redis.zcount(_key(player), clock.now(), "+inf"))

    @contextmanager
    def watching(self, player: str | None, match_id: str) -> Iterator[Callable[[], bool]]:
        """Gives a function to call while the stream lives. A process that dies leaves a mark that expires."""
        member, renewed = f"{match_id} {secrets.token_hex(4)}", 0

        def renew() -> bool:
            """Returns whether it was time to."""
            nonlocal renewed
            is_time = clock.now() > renewed + _RENEWED_MS
            if player and is_time:
                renewed = clock.now()
                batch = self._redis.pipeline(transaction=False)
                batch.zremrangebyscore(_key(player), 0, renewed).zadd(
                    _key(player), {member: renewed + _LASTS_MS}
                )
                batch.pexpire(_key(player), _LASTS_MS).execute(raise_on_error=False)
            return is_time

        try:
            yield renew
        finally:
            with suppress(*REDIS_ERRORS):
                if player:
                    self._redis.zrem(_key(player), member)

    def is_watching(self, player: str, match_id: str) -> bool:
        members = self._redis.zrangebyscore(_key(player), clock.now(), "+inf")
        return any(member.startswith(f"{match_id} ".encode()) for member in members)


def _key(player: str) -> str:
    return f"{CACHE_PREFIX}watching:{player}"

"""Who has a match's live stream open, so that they are not also sent notices."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from events.store import clock, keys
from events.store.connection import REDIS_ERRORS
from events.store.store import Store

_LASTS_MS = 40_000
_RENEWED_MS = 10_000


class Presence:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis

    def streams_of(self, player: str) -> int:
        return int(self._redis.zcount(keys.WATCHING(player), clock.now(), "+inf"))

    @contextmanager
    def watching(self, player: str | None, match_id: str) -> Iterator[Callable[[], bool]]:
        """Yields a function to call regularly. If the process dies, its entry expires by itself."""
        member, renewed = f"{match_id} {secrets.token_hex(4)}", 0

        def renew() -> bool:
            """Returns False, and does nothing, if the entry was renewed recently."""
            nonlocal renewed
            is_time = clock.now() > renewed + _RENEWED_MS
            if player and is_time:
                renewed = clock.now()
                batch = self._redis.pipeline(transaction=False)
                batch.zremrangebyscore(keys.WATCHING(player), 0, renewed).zadd(
                    keys.WATCHING(player), {member: renewed + _LASTS_MS}
                )
                batch.pexpire(keys.WATCHING(player), _LASTS_MS).execute(raise_on_error=False)
            return is_time

        try:
            yield renew
        finally:
            with suppress(*REDIS_ERRORS):
                if player:
                    self._redis.zrem(keys.WATCHING(player), member)

    def is_watching(self, player: str, match_id: str) -> bool:
        members = self._redis.zrangebyscore(keys.WATCHING(player), clock.now(), "+inf")
        return any(member.startswith(f"{match_id} ".encode()) for member in members)

"""The players and addresses that the operator has banned."""

import time

from domain.contract.refusal import Forbidden
from events.store import keys
from events.store.store import Store
from events.store.text import text_of

_FRESH_SECONDS = 1


class Banned(Forbidden):
    code = "banned"


class Bans:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._known: frozenset[str] = frozenset()
        self._fresh_until = 0.0

    def all(self) -> frozenset[str]:
        """Every command asks, so Redis is read only once a second."""
        if time.monotonic() >= self._fresh_until:
            self._known = frozenset(map(text_of, self._redis.smembers(keys.BANS())))
            self._fresh_until = time.monotonic() + _FRESH_SECONDS
        return self._known

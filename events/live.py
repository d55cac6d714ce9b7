"""Wakes whoever waits for a match to move, through one Redis subscription a process.

A wake-up carries no news: the waiter reads the log. So a lost one costs time, and never an event.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from redis import RedisError

from events.store import Store

EVERY_MATCH = "*"
_RECONNECT_SECONDS = 0.5
_PING_SECONDS = 15


def channel(store: Store) -> str:
    # Channels are shared by all of a Redis's databases, so each store has its own.
    return f"ts:live:{store.sign('channel').hex()[:8]}"


class Bell(threading.Event):
    def wait_and_reset(self, seconds: float) -> bool:
        rang = self.wait(max(seconds, 0))
        self.clear()
        return rang


class Live:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._bells: dict[str, set[Bell]] = {}
        self._lock = threading.Lock()
        self._listener: threading.Thread | None = None
        self._closed = False

    @contextmanager
    def watch(self, match_id: str) -> Iterator[Bell]:
        """A bell that rings when the match may have moved. Start watching first, then read."""
        bell = Bell()
        with self._lock:
            self._bells.setdefault(match_id, set()).add(bell)
            starting = self._listener is None
            self._listener = self._listener or threading.Thread(target=self._listen, daemon=True)
        if starting:
            self._listener.start()
        try:
            yield bell
        finally:
            with self._lock:
                self._bells[match_id].discard(bell)
                if not self._bells[match_id]:
                    del self._bells[match_id]

    def announce(self, match_id: str) -> None:
        """Wake a match's watchers for something that is not in its log, such as chat."""
        self._store.redis.publish(channel(self._store), match_id)

    def close(self) -> None:
        self._closed = True

    def _listen(self) -> None:
        while not self._closed:
            try:
                self._relay()
            except (RedisError, OSError):
                time.sleep(_RECONNECT_SECONDS)

    def _relay(self) -> None:
        with self._store.redis.pubsub() as subscription:
            subscription.subscribe(channel(self._store))
            while not self._closed:
                match subscription.get_message(timeout=_PING_SECONDS):
                    case {"type": "message", "data": match_id}:
                        self._ring([match_id.decode(), EVERY_MATCH])
                    case {"type": "subscribe"}:
                        # Anything may have happened while nobody was listening.
                        self._ring(list(self._bells))
                    case None:
                        subscription.ping()

    def _ring(self, match_ids: list[str]) -> None:
        with self._lock:
            bells = [bell for match_id in match_ids for bell in self._bells.get(match_id, ())]
        for bell in bells:
            bell.set()

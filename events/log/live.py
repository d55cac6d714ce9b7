"""Wakes whoever waits for a match to move, through one Redis subscription a process.

A wake-up brings the new entry, to spare a trip to the log. It names the hash that it follows, so a waiter
that finds a gap reads the log. A lost wake-up costs time, and never an event.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from redis import TimeoutError as NoReply

from events.log.envelope import Entry
from events.store.connection import REDIS_ERRORS
from events.store.store import Store

EVERY_MATCH = "*"
_RECONNECT_SECONDS = 0.5
_PING_SECONDS = 15
_MOST_UNREAD = 1000


class Published(Struct, frozen=True, array_like=True, gc=False):
    """Without an entry, it says only that something may have changed."""

    match_id: str
    previous: str = ""
    entry: Entry | None = None
    rolling: bool = False

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)


_read_news = msgspec.msgpack.Decoder(Published).decode


def channel(store: Store) -> str:
    # Channels are shared by all of a Redis's databases, so each store has its own.
    return f"ts:live:{store.sign('channel').hex()[:8]}"


class Subscription:
    """For one waiter. A bare lock wakes it at a fraction of an Event's cost."""

    def __init__(self) -> None:
        self._unread = deque[Published](maxlen=_MOST_UNREAD)
        self._silent = threading.Lock()
        self._silent.acquire()

    def ring(self, news: Published) -> None:
        self._unread.append(news)
        if self._silent.locked():
            self._silent.release()

    def wait(self, seconds: float) -> list[Published]:
        """The news since the last call, as soon as there is any. It is empty if the time runs out."""
        if not self._silent.locked():
            self._silent.acquire()
        if not self._unread:
            self._silent.acquire(timeout=max(seconds, 0))
        return [self._unread.popleft() for _ in range(len(self._unread))]


class Subscriber:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._bells: dict[str, tuple[Subscription, ...]] = {}
        self._lock = threading.Lock()
        self._listener: threading.Thread | None = None
        self._closed = False

    @contextmanager
    def watch(self, match_id: str) -> Iterator[Subscription]:
        """A subscription that rings when the match may have moved. Start watching first, then read."""
        subscription = Subscription()
        with self._lock:
            self._bells[match_id] = (*self._bells.get(match_id, ()), subscription)
            starting = self._listener is None
            self._listener = self._listener or threading.Thread(target=self._listen, daemon=True)
        if starting:
            self._listener.start()
        try:
            yield subscription
        finally:
            with self._lock:
                self._bells[match_id] = tuple(
                    each for each in self._bells[match_id] if each is not subscription
                )
                if not self._bells[match_id]:
                    del self._bells[match_id]

    def announce(self, match_id: str) -> None:
        """Wake a match's watchers for something that is not in its log, such as chat."""
        self._store.redis.publish(channel(self._store), Published(match_id).encode())

    def close(self) -> None:
        self._closed = True

    def _listen(self) -> None:
        while not self._closed:
            try:
                self._relay()
            except (*REDIS_ERRORS, OSError):
                time.sleep(_RECONNECT_SECONDS)

    def _relay(self) -> None:
        with self._store.redis.pubsub() as subscription:
            subscription.subscribe(channel(self._store))
            while not self._closed:
                match _next_message(subscription.connection):
                    case [b"message", _, data]:
                        self._pass_on(data)
                    case [b"subscribe", *_]:
                        self._ring_all()

    def _pass_on(self, data: bytes) -> None:
        try:
            news = _read_news(data)
        except msgspec.DecodeError:
            # A later release, during an upgrade, may word its news differently.
            self._ring_all()
            return
        for subscription in self._bells.get(news.match_id, ()) + self._bells.get(EVERY_MATCH, ()):
            subscription.ring(news)

    def _ring_all(self) -> None:
        """Anything may have happened while nobody was listening."""
        with self._lock:
            watched = list(self._bells.items())
        for match_id, bells in watched:
            for subscription in bells:
                subscription.ring(Published(match_id))


def _next_message(connection: Any) -> Any:
    """Not `get_message`, which polls before each one, and so lets only one through a turn of a busy loop."""
    try:
        return connection.read_response(timeout=_PING_SECONDS, disconnect_on_error=False, push_request=True)
    except NoReply:
        connection.send_command("PING")
        return connection.read_response(push_request=True)

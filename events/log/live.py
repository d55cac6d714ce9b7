"""Wakes whoever waits for a match to move, through one Redis subscription a process.

Each append publishes its entry, which saves reading it from the log. It names the hash that it follows, so
a receiver can tell that it has missed one, and reads the log instead.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from redis import TimeoutError as NoReply
from redis.exceptions import NoPermissionError

from events.log.envelope import Entry
from events.store import keys
from events.store.connection import REDIS_ERRORS
from events.store.format import UnusableStore
from events.store.store import Store

EVERY_MATCH = "*"
_RECONNECT_SECONDS = 0.5
_PING_SECONDS = 15
_MOST_UNREAD = 1000


class Published(Struct, frozen=True, array_like=True, gc=False):
    """Without an entry, it says only that something may have changed. `rolling`: dice are now due."""

    match_id: str
    previous: str = ""
    entry: Entry | None = None
    rolling: bool = False

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)


_read_published = msgspec.msgpack.Decoder(Published).decode


def channel(store: Store) -> str:
    return keys.CHANNEL(store.name_for("channel"))


def check_channel_rights(redis: Any) -> None:
    probe = keys.CHANNEL("probe")
    try:
        redis.publish(probe, "")
        with redis.pubsub() as pubsub:
            pubsub.subscribe(probe)
            pubsub.get_message(timeout=5)
    except NoPermissionError as error:
        raise UnusableStore(
            "This Redis user may not use channels, which tell pages and workers of each move. "
            f"Grant it `&{keys.CHANNEL.pattern} +publish +subscribe`."
        ) from error


class Subscription:
    """One waiter's queue. It waits on a bare lock, which costs far less than a threading.Event."""

    def __init__(self) -> None:
        self._unread = deque[Published](maxlen=_MOST_UNREAD)
        self._idle = threading.Lock()
        self._idle.acquire()

    def deliver(self, published: Published) -> None:
        self._unread.append(published)
        if self._idle.locked():
            self._idle.release()

    def wait(self, seconds: float) -> list[Published]:
        """What was published since the last call, as soon as there is any. Empty if the time runs out."""
        if not self._idle.locked():
            self._idle.acquire()
        if not self._unread:
            self._idle.acquire(timeout=max(seconds, 0))
        return [self._unread.popleft() for _ in range(len(self._unread))]


class Subscriber:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._subscriptions: dict[str, tuple[Subscription, ...]] = {}
        self._lock = threading.Lock()
        self._listener: threading.Thread | None = None
        self._callbacks: list[Callable[[Published], None]] = []
        self._closed = False
        self.is_listening = False

    def on_message(self, callback: Callable[[Published], None]) -> None:
        """It must not wait. After a gap in listening, it gets a message for EVERY_MATCH."""
        self._callbacks.append(callback)

    def start(self) -> None:
        if self._listener is None:
            with self._lock:
                starting = self._listener is None
                self._listener = self._listener or threading.Thread(target=self._listen, daemon=True)
            if starting:
                self._listener.start()

    @contextmanager
    def watch(self, *match_ids: str) -> Iterator[Subscription]:
        """Subscribe before reading the match, or a move between the two would be missed."""
        subscription = Subscription()
        with self._lock:
            for match_id in set(match_ids):
                self._subscriptions[match_id] = (*self._subscriptions.get(match_id, ()), subscription)
        self.start()
        try:
            yield subscription
        finally:
            with self._lock:
                for match_id in set(match_ids):
                    self._subscriptions[match_id] = tuple(
                        each for each in self._subscriptions[match_id] if each is not subscription
                    )
                    if not self._subscriptions[match_id]:
                        del self._subscriptions[match_id]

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
                self.is_listening = False
                time.sleep(_RECONNECT_SECONDS)

    def _relay(self) -> None:
        with self._store.redis.pubsub() as pubsub:
            pubsub.subscribe(channel(self._store))
            while not self._closed:
                match _next_message(pubsub.connection):
                    case [b"message", _, data]:
                        self._pass_on(data)
                    case [b"subscribe", *_]:
                        self._wake_all()
                        self.is_listening = True

    def _pass_on(self, data: bytes) -> None:
        try:
            published = _read_published(data)
        except msgspec.DecodeError:
            # A later release, during an upgrade, may publish in another form.
            self._wake_all()
            return
        for callback in self._callbacks:
            callback(published)
        for subscription in self._subscriptions.get(published.match_id, ()) + self._subscriptions.get(
            EVERY_MATCH, ()
        ):
            subscription.deliver(published)

    def _wake_all(self) -> None:
        """After a gap in listening, every waiter must check the log."""
        for callback in self._callbacks:
            callback(Published(EVERY_MATCH))
        with self._lock:
            watched = list(self._subscriptions.items())
        for match_id, subscriptions in watched:
            for subscription in subscriptions:
                subscription.deliver(Published(match_id))


def _next_message(connection: Any) -> Any:
    """`get_message` yields to other greenlets before each message, and so falls behind under load."""
    try:
        return connection.read_response(timeout=_PING_SECONDS, disconnect_on_error=False, push_request=True)
    except NoReply:
        connection.send_command("PING")
        return connection.read_response(push_request=True)

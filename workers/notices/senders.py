"""Delivers messages in threads, so that a receiver that hangs delays only its own."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from events.people.outbox import Channel, Message, Recipient

logger = logging.getLogger(__name__)

THREADS: dict[Channel, int] = {"mail": 4, "webhook": 50}
"""Mail all goes to one server, which may limit a client's connections."""


class Senders:
    """Each recipient's messages go one at a time and in order. Recipients take turns at the threads."""

    def __init__(self, deliver: Callable[[Message], None]) -> None:
        self._deliver = deliver
        self._pools = {channel: ThreadPoolExecutor(threads) for channel, threads in THREADS.items()}
        self._waiting: dict[Recipient, list[Message]] = {}
        """The first of each is the one under way."""
        self._lock = threading.Lock()

    def add(self, message: Message) -> None:
        with self._lock:
            waiting = self._waiting.setdefault(message.recipient, [])
            if not waiting:
                self._pools[message.channel].submit(self._send, message)
            if message not in waiting:
                waiting.append(message)

    def close(self) -> None:
        """Finishes the messages that are under way. The others stay in the outbox."""
        with self._lock:
            self._waiting.clear()
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)
        for pool in self._pools.values():
            pool.shutdown()

    def _send(self, message: Message) -> None:
        try:
            self._deliver(message)
        except Exception as error:
            logger.warning("A %s to %s stays in the outbox: %r", message.channel, message.player, error)
        with self._lock:
            if rest := self._waiting.pop(message.recipient, [])[1:]:
                self._waiting[message.recipient] = rest
                self._pools[message.channel].submit(self._send, rest[0])

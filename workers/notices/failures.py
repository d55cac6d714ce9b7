"""How sending can fail, and a limit on how long it can take."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Undeliverable(Exception):
    """Its message is for the player and the log, so it never quotes an address or a server's own words."""


class NotNow(Undeliverable):
    """A later try may succeed. `seconds` is how long the receiver has asked to be left alone."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class WebhookGone(Undeliverable):
    """Nothing more may be posted to it."""


@contextmanager
def cut_off_after(seconds: float, connection: socket.socket) -> Iterator[None]:
    """A socket's timeout is for each read, so a peer that sends a byte now and then never reaches it."""
    # A copy, since starting TLS closes the original object.
    with socket.fromfd(connection.fileno(), connection.family, connection.type) as copy:

        def cut() -> None:
            with suppress(OSError):
                copy.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(seconds, cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

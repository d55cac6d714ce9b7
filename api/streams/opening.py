"""Keeps a burst of streams that open, or close, from taking all of Redis's connections."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore, Lock, Timer

_LONGEST_SECONDS = 1
_places = BoundedSemaphore(8)


@contextmanager
def opening() -> Iterator[None]:
    """One that is slow, as when the archive hangs, gives up its place and goes on."""
    once = Lock()

    def release() -> None:
        if once.acquire(blocking=False):
            _places.release()

    _places.acquire()
    (timer := Timer(_LONGEST_SECONDS, release)).start()
    try:
        yield
    finally:
        timer.cancel()
        release()

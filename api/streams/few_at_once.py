"""Keeps a burst of streams' work from taking all of Redis's connections, or much memory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Lock


class FewAtOnce:
    """One that is slow, as when the archive hangs, loses its place and goes on."""

    def __init__(self, places: int = 8, longest_seconds: float = 1) -> None:
        self._places, self._longest_seconds = places, longest_seconds
        self._deadlines: dict[object, float] = {}
        # Only the first in the queue watches the clock.
        self._queue, self._freed = Lock(), Condition(Lock())

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._queue, self._freed:
            if len(self._deadlines) >= self._places:
                oldest, deadline = next(iter(self._deadlines.items()))
                self._freed.wait(max(0, deadline - time.monotonic()))
                if len(self._deadlines) >= self._places:
                    del self._deadlines[oldest]
            self._deadlines[place := object()] = time.monotonic() + self._longest_seconds
        try:
            yield
        finally:
            with self._freed:
                if self._deadlines.pop(place, None):
                    self._freed.notify()


opening = FewAtOnce()
"""For streams that open or close. Moves have places of their own, so that they never wait for these."""

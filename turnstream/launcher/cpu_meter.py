"""Counts a gevent process's time by whom it was spent for."""

import math
import time
from dataclasses import dataclass
from typing import Any

import greenlet

FADING_SECONDS = 30
_LONG_SECONDS, _TIMES_AS_BAD = 0.05, 10
"""Work that goes on for longer without a break counts so many times, since a move must wait for all of it."""


@dataclass
class Share:
    seconds: float = 0
    as_of: float = 0

    def now(self) -> float:
        return self.seconds * math.exp((self.as_of - time.monotonic()) / FADING_SECONDS)

    def add(self, seconds: float) -> None:
        self.seconds, self.as_of = self.now() + seconds, time.monotonic()


class Meter:
    """Charges each stretch between two switches of greenlet to the share of the one that ran."""

    def __init__(self) -> None:
        self._since = time.thread_time()
        self._shares: dict[Any, Share] = {}
        greenlet.settrace(lambda _, origin_and_target: self._settle(origin_and_target[0]))

    def charging(self, share: Share) -> "Meter":
        """Use it in a `with`."""
        self._settle(own := greenlet.getcurrent())
        self._shares[own] = share
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        self._settle(own := greenlet.getcurrent())
        self._shares.pop(own, None)

    def _settle(self, origin: Any) -> None:
        since, self._since = self._since, time.thread_time()
        if share := self._shares.get(origin):
            spent = self._since - since
            share.add(spent + _TIMES_AS_BAD * max(0, spent - _LONG_SECONDS))

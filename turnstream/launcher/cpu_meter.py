"""Counts a gevent process's time by whom it was spent for."""

import math
import time
from dataclasses import dataclass
from typing import Any

import greenlet
from gevent import get_hub

FADING_SECONDS = 30
_SHORT_SECONDS = 0.002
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
        self._since, self._cpu, self._unchecked = time.perf_counter(), time.thread_time(), 0.0
        self._hub = get_hub()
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
        since, self._since = self._since, time.perf_counter()
        spent = self._since - since
        # Asking for the CPU time costs a tenth of a move, so a short stretch is taken to have had the CPU.
        if spent > _SHORT_SECONDS:
            cpu_before, self._cpu = self._cpu, time.thread_time()
            spent, self._unchecked = min(spent, max(0, self._cpu - cpu_before - self._unchecked)), 0.0
        elif origin is not self._hub:
            self._unchecked += spent
        if share := self._shares.get(origin):
            share.add(spent + _TIMES_AS_BAD * max(0, spent - _LONG_SECONDS))

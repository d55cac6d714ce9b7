"""Faults of the machine under a server: its clock, its archive's disk, and processes that stand still."""

import os
import struct
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil

from benchmarks.running import ROOT

_STEPS = (-86_400, -3600, -20, 0, 20, 3600, 86_400)


class Timers:
    """Ends each fault a while later, so that it overlaps those that follow."""

    def __init__(self, rng: Random) -> None:
        self._rng, self._started = rng, list[threading.Timer]()

    def later(self, heal: Callable[[], object]) -> None:
        """Sometimes for longer than Redis's client waits, which is 5 s."""
        self._started.append(timer := threading.Timer(self._rng.uniform(0.5, 7), heal))
        timer.start()

    def await_all(self) -> None:
        for timer in self._started:
            timer.join()


class Machine:
    def __init__(self, folder: Path, rng: Random) -> None:
        self._rng, self.timers = rng, Timers(rng)
        self._switches = folder / "switches"
        self._switches.write_bytes(bytes(9))
        self._step = 0
        self.environment = {
            "FAULT_SWITCHES": str(self._switches),
            "PYTHONPATH": os.pathsep.join(map(str, [ROOT, Path(__file__).with_name("hooks")])),
            "TURNSTREAM_ARCHIVE_AFTER": "0",
        }

    def faults(self) -> dict[str, Callable[[], object]]:
        return {"step the clock": self._step_clock, "fill the archive's disk": self._fill_archive}

    def freeze(self, among: Sequence[psutil.Process]) -> None:
        def send(act: Callable[[], None]) -> None:
            with suppress(psutil.NoSuchProcess):
                act()

        process = among[int(self._rng.random() * len(among))]
        send(process.suspend)
        self.timers.later(lambda: send(process.resume))

    def _step_clock(self) -> None:
        self._step = self._rng.choice([each for each in _STEPS if each != self._step])
        self._set(0, struct.pack("q", self._step))

    def _fill_archive(self) -> None:
        self._set(8, b"\1")
        self.timers.later(lambda: self._set(8, b"\0"))

    def _set(self, place: int, value: bytes) -> None:
        with self._switches.open("r+b") as file:
            file.seek(place)
            file.write(value)

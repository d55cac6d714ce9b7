"""Lets work that nobody waits for give way to moves."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress


def give_way(wholly: bool = False) -> None:
    """Lowers this process's priority. There is no way back."""
    os.nice(19 if wholly else 5)
    if wholly:
        _run_when_idle()


def spare_time_thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, initializer=_run_when_idle)


def _run_when_idle() -> None:
    """Of the calling thread, on Linux. Others then take its core at once, and not after its time slice."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))

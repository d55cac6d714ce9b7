"""Makes a request that computes for long take turns with the others of its process.

gevent switches only where a request waits. Here a timer adds switches, as the system does between threads.
"""

import atexit
import signal
import time
from types import FrameType

import gevent

_SLICE_SECONDS, _PAUSE_SECONDS, _IDLE_TURN_SECONDS = 0.004, 0.001, 0.0002
_MAY_PAUSE = ("domain.", "projections.", "jinja2.", "template")
"""This code is safe among threads. gevent's own is not, nor perhaps another library's."""


def start_time_slices() -> None:
    last = None

    def at_tick(number: int, frame: FrameType | None) -> None:
        nonlocal last
        before, last = last, gevent.getcurrent()
        is_long = last is before and last is not gevent.get_hub()
        if is_long and frame and frame.f_globals.get("__name__", "template").startswith(_MAY_PAUSE):
            _let_others_run()

    # This timer runs only while the process computes.
    signal.signal(signal.SIGVTALRM, at_tick)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SLICE_SECONDS, _SLICE_SECONDS)
    # Python drops its handlers as it ends, and the signal would then kill it.
    atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)


def _let_others_run() -> None:
    """Those that are ready go first. If there were any, they get time for their trips to Redis too."""
    hub, started = gevent.get_hub(), time.perf_counter()
    with hub.loop.timer(0, priority=hub.loop.MINPRI) as last_of_this_turn:
        hub.wait(last_of_this_turn)
    if time.perf_counter() > started + _IDLE_TURN_SECONDS:
        gevent.sleep(_PAUSE_SECONDS)

"""The `keeper` process: it runs the sweeper and the projectors, which do not go through RQ."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

from events.log.live import EVERY_MATCH, Subscriber
from events.store.connection import REDIS_ERRORS
from workers.projector import Projector
from workers.sweeper import SWEEP_SECONDS

logger = logging.getLogger(__name__)

_REST_PER_CPU_SECOND = 200
_SHORTEST_REST_SECONDS, _LONGEST_REST_SECONDS = 0.1, 2.0


def keep(sweep: Callable[[], object], subscriber: Subscriber, projectors: Sequence[Projector]) -> None:
    """Runs for ever. Each projection has a thread, so that a long catch-up delays nothing else."""
    for projector in projectors:
        in_background(partial(_follow, subscriber, projector))
    _repeat(sweep)


def in_background(task: Callable[[], object], seconds: float = SWEEP_SECONDS) -> None:
    threading.Thread(target=_repeat, args=(task, seconds), daemon=True).start()


def _follow(subscriber: Subscriber, projector: Projector) -> None:
    with subscriber.watch(EVERY_MATCH) as subscription:
        while True:
            started = time.thread_time()
            if not projector.catch_up():
                subscription.wait(SWEEP_SECONDS)
            elif not projector.is_behind:
                # On a busy server the rest is longer, which leaves the CPU to play and makes batches larger.
                rest = (time.thread_time() - started) * _REST_PER_CPU_SECOND
                time.sleep(min(max(rest, _SHORTEST_REST_SECONDS), _LONGEST_REST_SECONDS))


def _repeat(task: Callable[[], object], seconds: float = SWEEP_SECONDS) -> None:
    failing = False
    while True:
        try:
            task()
            failing = False
        except REDIS_ERRORS as error:
            if not failing:
                logger.warning("Redis cannot be used. Trying again: %s", error)
            failing = True
        time.sleep(seconds)

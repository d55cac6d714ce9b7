"""The process that sweeps and feeds projections. Neither goes through RQ."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

from events.engine import Engine
from events.log.live import EVERY_MATCH
from events.store.connection import REDIS_ERRORS
from projections.stored.projection import Projection
from workers.projector import Projector
from workers.queues import Queues
from workers.sweeper import SWEEP_SECONDS, sweep

logger = logging.getLogger(__name__)

_REST_FOR_WORK = 200
_SHORTEST_REST_SECONDS, _LONGEST_REST_SECONDS = 0.1, 2.0


def keep(engine: Engine, queues: Queues, projections: Sequence[Projection]) -> None:
    """Runs for ever. Each projection has a thread, so that a long catch-up delays nothing else."""
    for projection in projections:
        follow = partial(_follow, engine, Projector(engine, projection))
        in_background(follow)
    _repeat(lambda: sweep(engine, queues))


def in_background(task: Callable[[], object], seconds: float = SWEEP_SECONDS) -> None:
    threading.Thread(target=_repeat, args=(task, seconds), daemon=True).start()


def _follow(engine: Engine, projector: Projector) -> None:
    with engine.live.watch(EVERY_MATCH) as subscription:
        while True:
            started = time.thread_time()
            if not projector.catch_up():
                subscription.wait(SWEEP_SECONDS)
            elif not projector.is_behind:
                # Play comes first: the busier the server, the more moves one update covers.
                rest = (time.thread_time() - started) * _REST_FOR_WORK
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

"""The `keeper` process: the sweeper, the projector, and the review after an upgrade. None goes through RQ."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from domain.contract.refusal import Busy
from events.log.due import DUE_KINDS, Due, DueKind
from events.log.live import EVERY_MATCH, Subscriber
from events.people.outbox import Outbox
from events.store import clock
from events.store.connection import REDIS_ERRORS
from projections.stored.reviews import Reviews
from workers.projector import Projector
from workers.queues import DELIVERY_LEASE_SECONDS, Queues

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0
_RETRY_SECONDS = 5
_PAUSE_PER_CPU_SECOND = 200
_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 2.0


def run_keeper(
    sweep: Callable[[], object],
    review: Callable[[], object],
    rebuild_if_asked: Callable[[], object],
    subscriber: Subscriber,
    projector: Projector,
    is_urgent: Callable[[], bool],
) -> None:
    """Runs for ever. Each task has a thread, so that a long catch-up delays no dice."""
    in_background(partial(_follow, subscriber, projector, is_urgent))

    def review_then_rebuild() -> None:
        _until_done(review)
        _repeat(rebuild_if_asked, _RETRY_SECONDS)

    threading.Thread(target=review_then_rebuild, daemon=True).start()
    _repeat(sweep)


def sweep(due: Due, outbox: Outbox, reviews: Reviews, queues: Queues) -> list[DueKind]:
    """Requests a job for whatever is due, so that a lost job or a killed worker leaves nothing waiting."""
    overdue = [kind for kind in DUE_KINDS if due.matches(kind, clock.now(), limit_per_partition=1)]
    for kind in overdue:
        queues.request_job(kind)
    if reviews.is_wanted():
        queues.request_job("bot")
    for message in outbox.claim_due(DELIVERY_LEASE_SECONDS * 1000):
        queues.post(message)
    return overdue


def in_background(task: Callable[[], object], seconds: float = SWEEP_SECONDS) -> None:
    threading.Thread(target=_repeat, args=(task, seconds), daemon=True).start()


def _follow(subscriber: Subscriber, projector: Projector, is_urgent: Callable[[], bool]) -> None:
    with subscriber.watch(EVERY_MATCH) as subscription:
        next_retry = 0.0
        while True:
            if time.monotonic() > next_retry:
                projector.retry_failed()
                next_retry = time.monotonic() + _RETRY_SECONDS
            started = time.thread_time()
            if not projector.catch_up():
                subscription.wait(SWEEP_SECONDS)
            elif not projector.is_behind:
                # A busy server pauses longer, which frees the CPU for moves and makes batches larger.
                pause = 0 if is_urgent() else (time.thread_time() - started) * _PAUSE_PER_CPU_SECOND
                time.sleep(min(max(pause, _SHORTEST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS))


def _until_done(task: Callable[[], object]) -> None:
    while True:
        with suppress(Busy, *REDIS_ERRORS):
            task()
            return
        time.sleep(SWEEP_SECONDS)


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
        except Exception as error:
            # The process would live on without this thread, and nothing would show it.
            if not failing:
                logger.warning(
                    "A task failed, and is tried again: %s", error, exc_info=not isinstance(error, Busy)
                )
            failing = True
        time.sleep(seconds)

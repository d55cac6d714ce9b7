"""Tells workers that something is due. The word may be lost: the sweeper says it again."""

import logging
from typing import Any

from redis import RedisError
from rq import Queue
from rq.serializers import JSONSerializer

from events.due import DueKind
from events.store import Store

logger = logging.getLogger(__name__)

# While a job waits in its queue, another would add nothing: each drains all that is due.
_WORD_LASTS_MS = 2000
_JOB_TIMEOUT_SECONDS = 120


class Queues:
    def __init__(self, redis: Any, store: Store) -> None:
        self._redis = redis
        self._suffix = store.sign("queues").hex()[:8]

    def name(self, kind: DueKind) -> str:
        """A queue for each kind, so that a thinking bot never holds up anyone's dice."""
        return f"{kind}-{self._suffix}"

    def nudge(self, kind: DueKind) -> None:
        """Never fails: the command that made the work is stored already."""
        try:
            if self._redis.set(self._flag(kind), 1, nx=True, px=_WORD_LASTS_MS):
                self._queue(kind).enqueue_call(
                    "workers.jobs.drain",
                    (kind,),
                    timeout=_JOB_TIMEOUT_SECONDS,
                    result_ttl=0,
                    ttl=60,
                    failure_ttl=3600,
                )
        except RedisError as error:
            logger.warning(
                "The %s queue could not be reached, so the sweeper will try again: %s", kind, error
            )

    def job_started(self, kind: DueKind) -> None:
        """What falls due from now on might be missed by this job, so it gets another."""
        self._redis.delete(self._flag(kind))

    def _queue(self, kind: DueKind) -> Queue:
        return Queue(self.name(kind), connection=self._redis, serializer=JSONSerializer)

    def _flag(self, kind: DueKind) -> str:
        return f"rq:nudged:{self.name(kind)}"

"""Hands work to RQ. A job may be lost: the sweeper finds the work again."""

import logging
import time
from typing import Any, Literal, get_args

from redis import RedisError
from rq import Queue
from rq.serializers import JSONSerializer

from events.log.due import DueKind
from events.people.outbox import Message
from events.store import keys
from events.store.leases import take_lease
from events.store.store import Store

logger = logging.getLogger(__name__)

Role = Literal["chance", "bot", "notice"]
"""Each has a queue and a worker of its own, so that no thinking bot or slow mail delays anyone's dice."""
ROLES: tuple[Role, ...] = get_args(Role)

DELIVERY_LEASE_SECONDS = 120
LISTENING_SECONDS = 1.0
_ROLE_FOR: dict[DueKind, Role] = {"chance": "chance", "deadline": "chance", "bot": "bot"}
# While a job waits in its queue, another would add nothing: each drains all that is due.
_REQUEST_LASTS_MS = 2000
_SECONDS_BETWEEN_TRIES = 3
"""Of a Redis that has failed, so that not every move waits for it."""
_DRAIN_TIMEOUT_SECONDS = 120
_DELIVERY_TIMEOUT_SECONDS = 30


class Queues:
    def __init__(self, redis: Any, store: Store) -> None:
        self.redis = redis
        self._covered_until = self._given_up_until = 0.0
        self._suffix = store.name_for("queues")
        self._queues = {
            role: Queue(self.name(role), connection=redis, serializer=JSONSerializer) for role in ROLES
        }

    def name(self, role: Role) -> str:
        return f"{role}-{self._suffix}"

    def on_due(self, kind: DueKind) -> None:
        """A dice job listens for a second, so none is requested again for half of that."""
        if kind == "chance":
            if time.monotonic() < self._covered_until:
                return
            self._covered_until = time.monotonic() + LISTENING_SECONDS / 2
        self.request_job(kind)

    def request_job(self, kind: DueKind) -> None:
        """Never raises, since the command that made the work is stored already."""
        if time.monotonic() < self._given_up_until:
            return
        try:
            if take_lease(self.redis, self._flag(kind), _REQUEST_LASTS_MS):
                self._enqueue(_ROLE_FOR[kind], "drain", kind, _DRAIN_TIMEOUT_SECONDS)
        except RedisError as error:
            self._given_up_until = time.monotonic() + _SECONDS_BETWEEN_TRIES
            logger.warning(
                "The %s queue could not be reached, so the sweeper will try again: %s", kind, error
            )

    def job_started(self, kind: DueKind) -> None:
        """Lets another job be requested, since this one might miss what falls due from now on."""
        self.redis.delete(self._flag(kind))

    def post(self, message: Message) -> None:
        self._enqueue("notice", "deliver", message.key, _DELIVERY_TIMEOUT_SECONDS)

    def _enqueue(self, role: Role, job: str, argument: str, timeout: int) -> None:
        self._queues[role].enqueue_call(
            f"workers.jobs.{job}", (argument,), timeout=timeout, result_ttl=0, ttl=60, failure_ttl=3600
        )

    def _flag(self, kind: DueKind) -> str:
        return keys.JOB_REQUESTED(kind, self._suffix)

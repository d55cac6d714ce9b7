"""The RQ jobs. One drains all that is due of one kind, so that RQ's cost is shared under load."""

import logging
import time
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property

from rq import SimpleWorker
from rq.serializers import JSONSerializer

from domain.contract.refusal import NotFound
from events.engine import Engine
from events.log.due import DueKind, due_times
from events.log.live import EVERY_MATCH, Published
from events.people.outbox import Message
from events.store import clock
from events.store.connection import REDIS_ERRORS, connect
from workers.chance import Roller
from workers.notices.delivery import Delivery
from workers.queues import LISTENING_SECONDS, Queues, Role

logger = logging.getLogger(__name__)

DueHandler = Callable[[str], None]
"""Does the next thing that is due in one match."""

RETRY_MS = 30_000
_DRAIN_SECONDS = 20


@dataclass(frozen=True)
class WorkerServices:
    engine: Engine
    queues: Queues
    steps: Mapping[DueKind, DueHandler]
    delivery: Delivery
    listening_seconds: float = LISTENING_SECONDS

    @cached_property
    def _roller(self) -> Roller:
        return Roller(self.engine)

    def drain(self, kind: DueKind) -> None:
        self.queues.job_started(kind)
        if kind == "chance":
            self._roll_and_listen()
        else:
            self._drain_due(kind)

    def _roll_and_listen(self) -> None:
        """Rolls come in streams, so the job stays a moment for the next, which then cost RQ nothing."""
        stop = time.monotonic() + self.listening_seconds
        with self.engine.live.watch(EVERY_MATCH) as subscription:
            self._drain_due("chance")
            while (left := stop - time.monotonic()) > 0:
                news = subscription.wait(left)
                if any(each.match_id == EVERY_MATCH for each in news) or not self._rolled_all(news):
                    self._drain_due("chance")

    def _rolled_all(self, news: list[Published]) -> bool:
        try:
            return self._roller.roll(news)
        except REDIS_ERRORS:
            raise
        except Exception:
            # Taken one by one, the match at fault is found, logged and set aside.
            return False

    def _drain_due(self, kind: DueKind) -> None:
        stop = time.monotonic() + _DRAIN_SECONDS
        # Dice that fall due later come as news, which is the faster way.
        started = clock.now()
        while due := self.engine.due.matches(kind, started if kind == "chance" else clock.now()):
            for match_id in due:
                if time.monotonic() > stop:
                    self.queues.request_job(kind)
                    return
                self._attend(kind, match_id)

    def _attend(self, kind: DueKind, match_id: str) -> None:
        engine = self.engine
        try:
            record = engine.loader.load(match_id).record
            when = due_times(record).get(kind)
            if when is None or when > clock.now():
                engine.due.correct(kind, match_id, record.version, when)
            else:
                self.steps[kind](match_id)
        except REDIS_ERRORS:
            raise
        except NotFound:
            engine.due.correct(kind, match_id, 0, None)
        except Exception as error:
            # One broken match must not hold up the others.
            logger.error("Match %s is set aside for %d s: %r", match_id, RETRY_MS // 1000, error)
            engine.due.postpone(kind, match_id, clock.now() + RETRY_MS)


# RQ calls a job by its name, with JSON arguments, so the job finds its services here.
_services = ContextVar[WorkerServices]("services")


def drain(kind: DueKind) -> None:
    _services.get().drain(kind)


def deliver(key: str) -> None:
    _services.get().delivery.deliver(Message.from_key(key))


class _Worker(SimpleWorker):
    def subscribe(self) -> None:
        """We send workers no remote commands, and RQ's listener for them can hold up a stop for a minute."""


def work(services: WorkerServices, role: Role, queue_url: str, burst: bool = False) -> None:
    """Run an RQ worker on this role's queue. It has a connection of its own, whose timeout RQ changes."""
    _services.set(services)
    worker = _Worker([services.queues.name(role)], connection=connect(queue_url), serializer=JSONSerializer)
    worker.work(burst=burst, logging_level="WARNING")

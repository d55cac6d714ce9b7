"""The RQ jobs. One drains all that is due of one kind, so that RQ's cost is shared under load."""

import logging
import time
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property

from rq import SimpleWorker
from rq.serializers import JSONSerializer

from domain.refusal import NotFound
from events import clock
from events.connection import REDIS_ERRORS, connect
from events.due import DueKind, due_times
from events.engine import Engine
from events.live import EVERY_MATCH, News
from events.outbox import Message
from workers.chance import Roller
from workers.notices.courier import Courier
from workers.queues import LISTENING_SECONDS, Queues, Role

logger = logging.getLogger(__name__)

Step = Callable[[str], None]
"""Does the next thing that is due in one match."""

RETRY_MS = 30_000
_DRAIN_SECONDS = 20


@dataclass(frozen=True)
class Crew:
    engine: Engine
    queues: Queues
    steps: Mapping[DueKind, Step]
    courier: Courier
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
        with self.engine.live.watch(EVERY_MATCH) as bell:
            self._drain_due("chance")
            while (left := stop - time.monotonic()) > 0:
                news = bell.wait(left)
                if any(each.match_id == EVERY_MATCH for each in news) or not self._rolled_all(news):
                    self._drain_due("chance")

    def _rolled_all(self, news: list[News]) -> bool:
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
                    self.queues.nudge(kind)
                    return
                self._attend(kind, match_id)

    def _attend(self, kind: DueKind, match_id: str) -> None:
        engine = self.engine
        try:
            ledger = engine.loader.load(match_id).ledger
            when = due_times(ledger).get(kind)
            if when is None or when > clock.now():
                engine.due.correct(kind, match_id, ledger.version, when)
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


# RQ calls a job by its name, with JSON arguments, so the job finds its crew here.
_crew = ContextVar[Crew]("crew")


def drain(kind: DueKind) -> None:
    _crew.get().drain(kind)


def deliver(key: str) -> None:
    _crew.get().courier.deliver(Message.from_key(key))


class _Worker(SimpleWorker):
    def subscribe(self) -> None:
        """We send workers no remote commands, and RQ's listener for them can hold up a stop for a minute."""


def work(crew: Crew, role: Role, queue_url: str, burst: bool = False) -> None:
    """Run an RQ worker on this role's queue. It has a connection of its own, whose timeout RQ changes."""
    _crew.set(crew)
    worker = _Worker([crew.queues.name(role)], connection=connect(queue_url), serializer=JSONSerializer)
    worker.work(burst=burst, logging_level="WARNING")

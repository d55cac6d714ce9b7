"""The RQ jobs. One drains all that is due of one kind, so that RQ's cost is shared under load."""

import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import Any, TypeVar

from redis import RedisError
from rq import SimpleWorker
from rq.serializers import JSONSerializer

from domain.contract.refusal import NotFound
from events.log.damage import Damaged
from events.log.due import Due, DueKind, due_times
from events.log.live import EVERY_MATCH, Published, Subscriber
from events.log.loader import Loader
from events.people.outbox import Message
from events.store import clock, keys
from events.store.connection import REDIS_ERRORS, OnConnect, connect
from events.store.room import NoRoom
from workers.bot_turns import BotTurns
from workers.chance import Roller
from workers.coach import Coach
from workers.notices.delivery import Delivery
from workers.notices.senders import Senders
from workers.priority import spare_time_thread
from workers.queues import LISTENING_SECONDS, Queues, Role

logger = logging.getLogger(__name__)

ResultT = TypeVar("ResultT")

DueHandler = Callable[[str], None]
"""Does the next thing that is due in one match."""

RETRY_MS = 30_000
_DRAIN_SECONDS = 20
_BOT_MATCHES_A_PARTITION = 1000


@dataclass(frozen=True)
class WorkerServices:
    loader: Loader
    subscriber: Subscriber
    due: Due
    roller: Roller
    bot_turns: BotTurns
    coach: Coach
    queues: Queues
    handlers: Mapping[DueKind, DueHandler]
    delivery: Delivery
    listening_seconds: float = LISTENING_SECONDS

    @cached_property
    def senders(self) -> Senders:
        return Senders(self.delivery.deliver)

    @cached_property
    def _spare_time(self) -> ThreadPoolExecutor:
        return spare_time_thread()

    def drain(self, kind: DueKind) -> None:
        self.queues.job_started(kind)
        if kind == "chance":
            self._roll_and_listen()
        elif kind == "bot":
            self._play_and_coach()
        else:
            self._drain_due(kind)

    def _roll_and_listen(self) -> None:
        """The job listens for a moment after it has drained, so that a busy server needs few jobs."""
        stop = time.monotonic() + self.listening_seconds
        with self.subscriber.watch(EVERY_MATCH) as subscription:
            self._drain_due("chance", is_listening=self.listening_seconds > 0)
            while (left := stop - time.monotonic()) > 0:
                published = subscription.wait(left)
                if any(each.match_id == EVERY_MATCH for each in published) or not self._rolled_all(published):
                    self._drain_due("chance", is_listening=True)
        if self.due.matches("chance", clock.now(), limit_per_partition=1):
            self.queues.request_job("chance")

    def _rolled_all(self, published: list[Published]) -> bool:
        try:
            return self.roller.roll(published)
        except REDIS_ERRORS:
            raise
        except Exception:
            # The caller then takes the matches one by one, which finds and logs the one at fault.
            return False

    def _play_and_coach(self) -> None:
        stop, turns = time.monotonic() + _DRAIN_SECONDS, self.bot_turns
        while time.monotonic() < stop:
            due = turns.next_round(self.due.matches("bot", clock.now(), _BOT_MATCHES_A_PARTITION))
            for match_id in due:
                self._think(partial(self._handle, "bot", match_id))
            if not ((turns.has_time_to_spare and self._think(self.coach.work_a_moment)) or due):
                return
        self.queues.request_job("bot")

    def _think(self, task: Callable[[], ResultT]) -> ResultT:
        """While no person waits for a bot, it uses only time that nothing else wants."""
        return task() if self.bot_turns.someone_waits else self._spare_time.submit(task).result()

    def _drain_due(self, kind: DueKind, is_listening: bool = False) -> None:
        stop = time.monotonic() + _DRAIN_SECONDS
        due = self.due.matches(kind, clock.now())
        while due:
            for match_id in due:
                if time.monotonic() > stop:
                    self.queues.request_job(kind)
                    return
                self._handle(kind, match_id)
            # Further dice are published, and rolling those is faster.
            due = [] if is_listening else self.due.matches(kind, clock.now())

    def _handle(self, kind: DueKind, match_id: str) -> None:
        try:
            record = self.loader.load(match_id).record
            when = due_times(record).get(kind)
            if when is None or when > clock.now():
                self.due.correct(kind, match_id, record.version, when)
            else:
                self.handlers[kind](match_id)
        except REDIS_ERRORS:
            raise
        except NotFound:
            self.due.correct(kind, match_id, 0, None)
        except Damaged:
            self.due.drop(kind, match_id)
        except Exception as error:
            # One broken match must not hold up the others.
            logger.error("Match %s is set aside for %d s: %r", match_id, RETRY_MS // 1000, error)
            self.due.postpone(kind, match_id, clock.now() + RETRY_MS)


# RQ calls a job by its name, with JSON arguments, so the job gets its services from here.
_services = ContextVar[WorkerServices]("services")


def drain(kind: DueKind) -> None:
    # The work stays due, and the sweeper requests it again when there is room.
    with suppress(NoRoom):
        _services.get().drain(kind)


def deliver(key: str) -> None:
    _services.get().senders.add(Message.from_key(key))


class _Worker(SimpleWorker):
    # RQ's own wait doubles up to a minute, and dice would wait that long after Redis is back.
    max_connection_wait_time = 1.0

    def subscribe(self) -> None:
        """Skips RQ's listener for remote commands: we send none, and it can delay a stop by a minute."""


def work(
    services: WorkerServices,
    role: Role,
    queue_url: str,
    burst: bool = False,
    on_connect: OnConnect | None = None,
) -> None:
    """Run an RQ worker on this role's queue. It has a connection of its own, whose timeout RQ changes."""
    _services.set(services)
    worker = _Worker(
        [services.queues.name(role)], connection=connect(queue_url, on_connect), serializer=JSONSerializer
    )
    # RQ logs each try. The store's check logs an outage once.
    worker.log.addFilter(lambda record: "could not connect" not in str(record.msg))
    with closing(services.senders):
        worker.work(burst=burst, logging_level="WARNING")


def wait_until_writable(redis: Any) -> None:
    """On a full Redis, RQ would exit at its first write, and be restarted over and over."""
    for tries in count():
        try:
            redis.set(keys.WRITE_PROBE(), 1, px=1000)
            return
        except RedisError as error:
            if not tries:
                logger.warning("A worker waits until Redis takes writes again: %s", error)
            time.sleep(0.25)

"""The one place that wires the parts together."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from redis import AuthenticationError

from events.engine import Engine
from events.log.due import DueKind
from events.packs.offered import OfferedPacks
from events.store.connection import REDIS_ERRORS, connect, connect_to_store, is_cluster
from events.store.store import STORE_KEY, Store, UnusableStore, open_store
from events.store.uptime import BEAT_SECONDS
from projections.analytics import Analytics
from projections.stored.match_list import MatchList
from projections.stored.projection import Projection
from turnstream.settings import CannotRun, Settings
from workers.bots import move_due_bot
from workers.chance import resolve_due_chance
from workers.deadlines import attend_deadline
from workers.jobs import DueHandler, WorkerServices
from workers.keeper import in_background
from workers.notices.delivery import Delivery
from workers.notices.mail import Mailer
from workers.notices.wanted import WantedNotices
from workers.notices.webhook import Webhooks
from workers.queues import Queues, Role

if TYPE_CHECKING:
    from flask import Flask

ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Parts:
    settings: Settings
    engine: Engine
    queues: Queues
    match_list: MatchList
    analytics: Analytics

    @classmethod
    def wire(cls, settings: Settings, draining: Role | None = None, patience: float = 5) -> Self:
        """`draining` is what this process attends to itself, and so need not queue a job for."""
        store = reach_store(settings, patience)
        check_queue(settings, store)
        return cls.over(settings, store, connect(queue_url(settings)), draining)

    @classmethod
    def over(cls, settings: Settings, store: Store, queue_redis: Any, draining: Role | None = None) -> Self:
        queues = Queues(queue_redis, store)
        engine = Engine(store, lambda kind: None if kind == draining else queues.on_due(kind))
        engine.packs.shelf = OfferedPacks(settings.content)
        return cls(settings, engine, queues, MatchList(engine), Analytics(engine))

    @property
    def projections(self) -> Sequence[Projection]:
        return (self.match_list, WantedNotices(self.engine), *self.analytics.projections)

    @property
    def webhooks(self) -> Webhooks:
        return Webhooks(self.settings.private_webhooks)

    def app(self) -> "Flask":
        # Only the web server pays for importing these, so that a worker restarts quickly.
        from api.app import create_app
        from api.limits import Limiter
        from api.metrics import Metrics
        from api.services import Services

        settings = self.settings
        services = Services(
            engine=self.engine,
            match_list=self.match_list,
            analytics=self.analytics,
            limiter=Limiter(self.queues.redis if settings.rate_limits else None),
            metrics=Metrics(self.engine.store, self.projections),
            webhooks=self.webhooks,
            sends_mail=settings.smtp_url is not None,
            public_url=settings.public_url,
        )
        return create_app(services, settings.proxies, settings.log_requests)

    def start_heartbeat(self) -> None:
        in_background(self.engine.uptime.beat, BEAT_SECONDS)

    def worker_services(self) -> WorkerServices:
        engine, settings = self.engine, self.settings
        steps: dict[DueKind, DueHandler] = {
            "chance": partial(resolve_due_chance, engine),
            "bot": partial(move_due_bot, engine),
            "deadline": partial(attend_deadline, engine),
        }
        mailer = Mailer(settings.smtp_url, settings.mail_from) if settings.smtp_url else None
        site = settings.public_url or f"http://{settings.host}:{settings.port}"
        return WorkerServices(engine, self.queues, steps, Delivery(engine, site, mailer, self.webhooks))


def queue_url(settings: Settings) -> str:
    return settings.queue_url or settings.redis_url or ""


def check_queue(settings: Settings, store: Store) -> None:
    if is_cluster(store.redis) and not settings.queue_url:
        raise CannotRun("RQ cannot use a Redis Cluster. Give the job queues a plain Redis with --queue-url.")


def reach_store(settings: Settings, patience: float) -> Store:
    return _patiently(settings.redis_url or "", partial(open_store, replicas=settings.replicas), patience)


def reach_redis(url: str, patience: float) -> Any:
    def answering(redis: Any) -> Any:
        redis.exists(STORE_KEY)
        return redis

    return _patiently(url, answering, patience)


def _patiently(url: str, use: Callable[[Any], ResultT], patience: float) -> ResultT:
    deadline = time.monotonic() + patience
    while True:
        try:
            return use(_connect(url))
        except UnusableStore as error:
            raise CannotRun(str(error)) from error
        except REDIS_ERRORS as error:
            if isinstance(error, AuthenticationError) or time.monotonic() > deadline:
                raise CannotRun(f"Redis cannot be used: {error}") from error
            time.sleep(0.2)


def _connect(url: str) -> Any:
    try:
        return connect_to_store(url)
    except ValueError as error:
        raise CannotRun(f"The Redis address is not valid: {error}") from error

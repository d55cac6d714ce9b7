"""The one place that wires the parts together."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from flask import Flask
from redis import AuthenticationError, RedisError

from api.app import create_app
from api.services import Services
from events.due import DueKind
from events.engine import Engine
from events.store import Store, UnusableStore, connect, open_store
from projections.analytics import Analytics
from projections.match_list import MatchList
from projections.projection import Projection
from turnstream.settings import CannotRun, Settings
from workers.bots import move_due_bot
from workers.chance import resolve_due_chance
from workers.jobs import Crew
from workers.queues import Queues


@dataclass(frozen=True)
class Parts:
    settings: Settings
    engine: Engine
    queues: Queues
    match_list: MatchList
    analytics: Analytics

    @classmethod
    def wire(cls, settings: Settings, draining: DueKind | None = None, patience: float = 5) -> Self:
        """`draining` is what this process attends to itself, and so need not queue a job for."""
        store = reach_store(settings, patience)
        queues = Queues(connect(queue_url(settings)), store)
        engine = Engine(store, lambda kind: None if kind == draining else queues.nudge(kind))
        return cls(settings, engine, queues, MatchList(engine), Analytics(engine))

    @property
    def projections(self) -> Sequence[Projection]:
        return (self.match_list, *self.analytics.projections)

    def app(self) -> Flask:
        return create_app(Services(self.engine, self.match_list, self.analytics))

    def crew(self) -> Crew:
        return Crew(
            self.engine,
            self.queues,
            {"chance": partial(resolve_due_chance, self.engine), "bot": partial(move_due_bot, self.engine)},
        )


def queue_url(settings: Settings) -> str:
    return settings.queue_url or settings.redis_url or ""


def reach_store(settings: Settings, patience: float) -> Store:
    deadline = time.monotonic() + patience
    try:
        redis = connect(settings.redis_url or "")
    except ValueError as error:
        raise CannotRun(f"The Redis address is not valid: {error}") from error
    while True:
        try:
            return open_store(redis)
        except UnusableStore as error:
            raise CannotRun(str(error)) from error
        except RedisError as error:
            if isinstance(error, AuthenticationError) or time.monotonic() > deadline:
                raise CannotRun(f"Redis cannot be used: {error}") from error
            time.sleep(0.2)

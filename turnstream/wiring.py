"""The one place that wires the parts together."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from redis import AuthenticationError

from events.commands.account_steps import AccountSteps
from events.commands.accounts import AccountCommands
from events.commands.chat import ChatCommands
from events.commands.groups import GroupCommands
from events.commands.matches import MatchCommands
from events.commands.new_matches import NewMatches
from events.commands.players import PlayerCommands
from events.commands.rematches import RematchCommands
from events.commands.side import CommandSide
from events.commands.tokens import TokenCommands
from events.exports.signing import Signer
from events.log.append import Appender
from events.log.due import Due, DueKind
from events.log.live import Subscriber
from events.log.loader import Loader
from events.log.match_writer import MatchWriter
from events.log.rematches import RematchLogs
from events.log.snapshots import Snapshots
from events.log.streams import Log
from events.log.writer import Writer
from events.migrations import open_store
from events.packs.offered import OfferedPacks
from events.packs.stored import StoredPacks
from events.people.accounts import Accounts
from events.people.chat import Chat
from events.people.groups import Groups
from events.people.outbox import Outbox
from events.people.players import Players
from events.people.presence import Presence
from events.store import keys
from events.store.connection import REDIS_ERRORS, connect, connect_to_store, is_cluster
from events.store.format import UnusableStore
from events.store.store import Store
from events.store.uptime import BEAT_SECONDS, Uptime
from projections.render.chart_renderer import ChartRenderer
from projections.side import QuerySide
from projections.stored.game_totals import GameTotals
from projections.stored.match_list import MatchList
from projections.stored.player_results import PlayerResults
from projections.stored.projection import Projection
from projections.stored.ratings import Ratings
from projections.views.reading import MatchReader
from turnstream.settings import CannotRun, Settings
from workers.bots import move_due_bot
from workers.chance import Roller
from workers.deadlines import handle_deadline
from workers.departures import Departures
from workers.jobs import DueHandler, WorkerServices
from workers.keeper import in_background, sweep
from workers.notices.delivery import Delivery
from workers.notices.mail import Mailer
from workers.notices.wanted import WantedNotices
from workers.notices.webhook import Webhooks
from workers.projector import Projector
from workers.queues import Queues, Role
from workers.rebuild import rebuild_if_asked
from workers.review import review_running_matches

if TYPE_CHECKING:
    from flask import Flask

ResultT = TypeVar("ResultT")


class Parts:
    """One process's parts, over one store."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        queue_redis: Any,
        role: Role | None = None,
        requests_jobs: bool = True,
    ) -> None:
        """`role` is the work that this process does itself, and so need not request a job for."""
        self.settings, self.store = settings, store
        self.queues = queues = Queues(queue_redis, store)
        self.log, self.due, self.subscriber = Log(store), Due(store), Subscriber(store)
        self.packs, self.outbox = StoredPacks(store), Outbox(store)
        self.presence, self.uptime = Presence(store), Uptime(store)
        self.loader = Loader(self.log, Snapshots(store, self.log), self.packs)
        self.rematch_logs = RematchLogs(store, self.log)

        def request_job(due: DueKind) -> None:
            if requests_jobs and due != role:
                queues.on_due(due)

        self.writer = MatchWriter(store, self.loader, Writer(Appender(store), self.subscriber, request_job))
        self.queries = self._query_side()
        self.commands = self._command_side(self.queries)
        self.webhooks = Webhooks(settings.private_webhooks)

    @classmethod
    def wire(cls, settings: Settings, role: Role | None = None, patience: float = 5) -> Self:
        store = reach_store(settings, patience)
        check_queue(settings, store)
        return cls(settings, store, connect(queue_url(settings)), role)

    def _query_side(self) -> QuerySide:
        store, players = self.store, Players(self.store)
        # Derived from the store's secret, so the key is in every backup.
        signer = Signer(store.sign("export signing key"))
        return QuerySide(
            matches=MatchReader(
                self.rematch_logs, self.loader, self.subscriber, players, self.packs, signer, self.uptime
            ),
            match_list=MatchList(store, players),
            groups=Groups(store, self.loader, self.rematch_logs),
            players=players,
            accounts=Accounts(store),
            chat=Chat(store, players),
            offered_packs=OfferedPacks(self.settings.content),
            totals=GameTotals(store, self.loader),
            ratings=Ratings(store),
            results=PlayerResults(store),
            charts=ChartRenderer(),
        )

    def _command_side(self, queries: QuerySide) -> CommandSide:
        store, players = self.store, PlayerCommands(self.store, queries.players)
        matches = MatchCommands(self.writer, players, queries.players, self.uptime)
        new_matches = NewMatches(
            store, self.packs, queries.offered_packs, self.loader, self.writer, queries.players
        )
        return CommandSide(
            matches=matches,
            new_matches=new_matches,
            rematches=RematchCommands(self.rematch_logs, new_matches, self.writer, matches, queries.players),
            groups=GroupCommands(store, queries.groups, self.loader, new_matches, matches),
            players=players,
            tokens=TokenCommands(store, queries.players),
            accounts=AccountCommands(store, queries.accounts, self.outbox, self._notify_of_waiting),
            chat=ChatCommands(store, queries.chat, players, self.subscriber),
        )

    @cached_property
    def _notices(self) -> WantedNotices:
        return WantedNotices(self.queries.accounts, self.outbox)

    def _notify_of_waiting(self, player: str) -> None:
        for match in self.queries.match_list.of_player(player, "waiting"):
            self._notices.catch_up(player, self.loader.load(match.id).record)

    @property
    def projections(self) -> Sequence[Projection]:
        queries, notices = self.queries, self._notices
        departures = Departures(queries.players, self.commands.matches)
        return (queries.match_list, departures, notices, queries.totals, queries.ratings, queries.results)

    def app(self) -> "Flask":
        # Imported here, so that workers start without loading Flask.
        from api.app import create_app
        from api.limits import Limiter
        from api.metrics import Metrics
        from api.services import Services

        settings = self.settings
        services = Services(
            commands=self.commands,
            queries=self.queries,
            store=self.store,
            presence=self.presence,
            limiter=Limiter(self.queues.redis if settings.rate_limits else None),
            metrics=Metrics(self.store, self.projections),
            webhooks=self.webhooks,
            sends_mail=settings.smtp_url is not None,
            public_url=settings.public_url,
        )
        return create_app(services, settings.proxies, settings.log_requests)

    def worker_services(self) -> WorkerServices:
        settings, loader, writer, queries = self.settings, self.loader, self.writer, self.queries
        roller = Roller(loader, writer)
        handlers: dict[DueKind, DueHandler] = {
            "chance": roller.roll_for,
            "bot": partial(move_due_bot, self.store, loader, writer),
            "deadline": partial(handle_deadline, loader, writer, self.due, self.uptime),
        }
        mailer = Mailer(settings.smtp_url, settings.mail_from) if settings.smtp_url else None
        delivery = Delivery(
            self.outbox,
            loader,
            queries.accounts,
            queries.players,
            self.presence,
            settings.site,
            mailer,
            self.webhooks,
            AccountSteps(self.store),
        )
        return WorkerServices(loader, self.subscriber, self.due, roller, self.queues, handlers, delivery)

    def start_heartbeat(self) -> None:
        in_background(self.uptime.beat, BEAT_SECONDS)

    def sweep(self) -> list[DueKind]:
        return sweep(self.due, self.outbox, self.queues)

    def review(self) -> None:
        review_running_matches(self.log, self.writer)
        rebuild_if_asked(self.store, self.loader, self.projections)

    def projector(self, *projections: Projection) -> Projector:
        return Projector(self.store, self.loader, projections or self.projections)


def queue_url(settings: Settings) -> str:
    return settings.queue_url or settings.redis_url or ""


def check_queue(settings: Settings, store: Store) -> None:
    if is_cluster(store.redis) and not settings.queue_url:
        raise CannotRun("RQ cannot use a Redis Cluster. Give the job queues a plain Redis with --queue-url.")


def reach_store(settings: Settings, patience: float) -> Store:
    return _retry_until(settings.redis_url or "", partial(open_store, replicas=settings.replicas), patience)


def reach_redis(url: str, patience: float) -> Any:
    def answering(redis: Any) -> Any:
        redis.exists(keys.STORE())
        return redis

    return _retry_until(url, answering, patience)


def _retry_until(url: str, use: Callable[[Any], ResultT], patience: float) -> ResultT:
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

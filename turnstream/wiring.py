"""The one place that wires the parts together."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self, TypeVar
from wsgiref.types import WSGIApplication

from redis import AuthenticationError, BusyLoadingError, ResponseError

from domain.plugins.registry import installed_games
from events.commands.account_steps import AccountSteps
from events.commands.accounts import AccountCommands
from events.commands.away import AwayCommands
from events.commands.chat import ChatCommands
from events.commands.groups.classes import ClassCommands
from events.commands.groups.pupils import PupilCommands
from events.commands.groups.tournaments import TournamentCommands
from events.commands.groups.writing import GroupWriter
from events.commands.matches import MatchCommands
from events.commands.new_matches import NewMatches
from events.commands.operator import Operator
from events.commands.orders import OrderCommands
from events.commands.players import PlayerCommands
from events.commands.playing_on import PlayingOn
from events.commands.rematches import RematchCommands
from events.commands.side import CommandSide
from events.commands.tokens import TokenCommands
from events.exports.signing import Signer
from events.log.append import Appender
from events.log.archiving import Archiver
from events.log.due import Due, DueKind
from events.log.groups import GroupLogs
from events.log.live import Subscriber, check_channel_rights
from events.log.loader import Loader
from events.log.match_writer import MatchWriter
from events.log.rematches import RematchLogs
from events.log.snapshots import Snapshots
from events.log.streams import Log
from events.log.writer import Writer
from events.migrations import check_up_to_date, open_store
from events.packs.offered import OfferedPacks
from events.packs.stored import StoredPacks
from events.people.accounts import Accounts
from events.people.bans import Bans
from events.people.chat import Chat
from events.people.groups import Groups
from events.people.known_tokens import KnownTokens
from events.people.orders import Orders
from events.people.outbox import Outbox
from events.people.players import Players
from events.people.presence import RENEW_SECONDS, Presence
from events.people.quotas import Quotas
from events.people.requests_to_return import RequestsToReturn
from events.store import keys
from events.store.archive.files import ArchiveUnavailable
from events.store.archive.place import Place
from events.store.connection import REDIS_ERRORS, OnConnect, connect, connect_to_store, is_cluster
from events.store.format import UnusableStore
from events.store.guard import Guard, Unfit
from events.store.store import Store
from events.store.uptime import BEAT_SECONDS, Uptime
from projections.render.chart_renderer import ChartRenderer
from projections.side import QuerySide
from projections.stored.game_totals import GameTotals
from projections.stored.match_list import MatchList
from projections.stored.openings import Openings
from projections.stored.player_results import PlayerResults
from projections.stored.projection import Projection
from projections.stored.ratings import Ratings
from projections.stored.reviews import Reviews
from projections.views.feed import Feed
from projections.views.reading import MatchReader
from turnstream.logs import announce
from turnstream.settings import CannotRun, Settings
from workers.absent_players import AbsentPlayers
from workers.bot_turns import BotTurns
from workers.bots import BotSeats
from workers.chance import Roller
from workers.charging import Charging
from workers.coach import Coach
from workers.deadlines import handle_deadline
from workers.departures import Departures
from workers.groups import GroupKeeper
from workers.housekeeping import Housekeeper
from workers.jobs import DueHandler, WorkerServices
from workers.keeper import in_background, sweep
from workers.notices.delivery import Delivery
from workers.notices.mail import Mailer
from workers.notices.wanted import WantedNotices
from workers.notices.webhook import Webhooks
from workers.projector import Projector
from workers.queues import Queues, Role
from workers.rebuild import rebuild_if_asked
from workers.upkeep import check_running_matches

if TYPE_CHECKING:
    from flask import Flask

    from api.limits import Limiter
    from api.streams.gateway import Gateway

logger = logging.getLogger(__name__)

ResultT = TypeVar("ResultT")

_CHECK_SECONDS = 2
_QUEUE_SECONDS = 0.3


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
        self.subscriber.on_message(self.loader.hear)
        self.rematch_logs = RematchLogs(store, self.log)

        def request_job(due: DueKind) -> None:
            if requests_jobs and due != role:
                queues.on_due(due)

        self.quotas = Quotas(store, settings.rate_limits, settings.player_quota, settings.address_quota)
        writer = Writer(Appender(store), self.subscriber, request_job, self.quotas.check_draft)
        self.writer = MatchWriter(store, self.loader, writer)
        self.queries = self._query_side()
        self.commands = self._command_side(self.queries)
        self.webhooks = Webhooks(settings.private_webhooks)

    @classmethod
    def wire(
        cls,
        settings: Settings,
        role: Role | None = None,
        patience: float = 5,
        serves: bool = False,
        sets_up: bool = True,
    ) -> Self:
        store = reach_store(settings, patience, serves, sets_up)
        # A move must not wait long for a Redis that it can do without.
        hurry = _QUEUE_SECONDS if settings.queue_url else None
        return cls(settings, store, connect(queue_url(settings), queue_check(settings, store), hurry), role)

    def _query_side(self) -> QuerySide:
        store, players = self.store, Players(self.store)
        # Derived from the store's secret, so the key is in every backup.
        signer = Signer(store.sign("export signing key"))
        matches = MatchReader(
            self.rematch_logs, self.loader, self.subscriber, players, self.packs, signer, self.uptime
        )
        return QuerySide(
            matches=matches,
            match_list=MatchList(store, players),
            groups=Groups(store, GroupLogs(store, self.log), self.loader, self.rematch_logs),
            requests_to_return=RequestsToReturn(store),
            players=players,
            accounts=Accounts(store),
            chat=Chat(store, players),
            orders=Orders(store),
            offered_packs=OfferedPacks(self.settings.content),
            totals=GameTotals(store, self.loader),
            ratings=Ratings(store),
            results=PlayerResults(store),
            openings=Openings(store, self.loader),
            reviews=Reviews(store, partial(self.queues.request_job, "bot")),
            feed=Feed(store, matches),
            charts=ChartRenderer(),
        )

    def _command_side(self, queries: QuerySide) -> CommandSide:
        store, players = self.store, PlayerCommands(self.store, queries.players)
        matches = MatchCommands(self.writer, players, queries.players, self.uptime)
        new_matches = NewMatches(
            store, self.packs, queries.offered_packs, self.loader, self.writer, queries.players
        )
        tokens = TokenCommands(store, queries.players)
        accounts = AccountCommands(store, queries.accounts, self.outbox, self._notify_of_waiting)
        groups = GroupWriter(
            store,
            self.writer.writer,
            queries.groups,
            new_matches,
            matches,
            players,
            queries.accounts,
            self.outbox,
        )
        classes = ClassCommands(groups, self.loader)

        return CommandSide(
            matches=matches,
            new_matches=new_matches,
            rematches=RematchCommands(self.rematch_logs, new_matches, self.writer, matches, queries.players),
            playing_on=PlayingOn(new_matches, self.subscriber),
            classes=classes,
            pupils=PupilCommands(
                groups, classes, tokens, accounts, queries.requests_to_return, queries.match_list.may_be_in
            ),
            tournaments=TournamentCommands(groups, self.loader),
            players=players,
            tokens=tokens,
            accounts=accounts,
            chat=ChatCommands(store, queries.chat, players, self.subscriber, self.quotas),
            orders=OrderCommands(store, queries.orders, self.writer, self.subscriber),
            away=AwayCommands(queries.accounts, AccountSteps(store), self.writer, queries.match_list.running),
        )

    @cached_property
    def _notices(self) -> WantedNotices:
        return WantedNotices(self.queries.accounts, self.outbox)

    def _notify_of_waiting(self, player: str) -> None:
        waiting = self.queries.match_list.of_player(player, "waiting")
        for loaded in self.loader.undamaged(match.id for match in waiting):
            self._notices.catch_up(player, loaded.record)

    @cached_property
    def absent_players(self) -> AbsentPlayers:
        return AbsentPlayers(self.commands.orders, self.commands.away)

    @cached_property
    def group_keeper(self) -> GroupKeeper:
        return GroupKeeper(
            self.log,
            self.queries.groups.logs,
            self.commands.tournaments,
            self.commands.pupils,
            self.quotas.usage,
        )

    @property
    def projections(self) -> Sequence[Projection]:
        queries, notices = self.queries, self._notices
        departures = Departures(queries.players, self.commands.matches)
        figures = queries.totals, queries.ratings, queries.results, queries.openings
        acting = departures, self.absent_players, notices, self.group_keeper
        return (queries.match_list, *acting, self._charging, *figures)

    @cached_property
    def _charging(self) -> Charging:
        return Charging(self.store, self.log, self.queries.groups.logs)

    @cached_property
    def housekeeper(self) -> Housekeeper:
        archiver, checkpoints = Archiver(self.store, self.log, self.loader), self.projector().checkpoints
        return Housekeeper(
            self.store,
            self.writer,
            archiver,
            self.quotas,
            self.uptime,
            checkpoints,
            self.settings.archive_after,
        )

    def operator(self, by: str, reason: str = "") -> Operator:
        return Operator(self.store, self.loader, self.subscriber, by, reason)

    @cached_property
    def limiter(self) -> "Limiter":
        from api.limits import Limiter

        return Limiter(self.queues.redis if self.settings.rate_limits else None, self.settings.limit_factor)

    @cached_property
    def gateway(self) -> "Gateway":
        from api.streams.gateway import Gateway

        return Gateway(self.queries.matches, self.presence, not is_cluster(self.store.redis))

    def app(self, wrap: Callable[[WSGIApplication], WSGIApplication] = lambda app: app) -> "Flask":
        # Imported here, so that workers start without loading Flask.
        from api.app import create_app
        from api.metrics import Metrics
        from api.services import Services

        settings = self.settings
        services = Services(
            commands=self.commands,
            queries=self.queries,
            store=self.store,
            presence=self.presence,
            gateway=self.gateway,
            tokens=KnownTokens(self.queries.players, self.subscriber, not is_cluster(self.store.redis)),
            limiter=self.limiter,
            quotas=self.quotas,
            bans=Bans(self.store),
            metrics=Metrics(self.store, self.queues.redis, self.limiter, self.projections),
            webhooks=self.webhooks,
            sends_mail=settings.smtp_url is not None,
            public_url=settings.public_url,
        )
        return create_app(services, settings.proxies, settings.log_requests, wrap)

    def worker_services(self) -> WorkerServices:
        settings, loader, writer, queries = self.settings, self.loader, self.writer, self.queries
        roller = Roller(loader, writer)
        turns = BotTurns(loader, BotSeats(self.store, loader, writer, self.quotas).move)
        handlers: dict[DueKind, DueHandler] = {
            "chance": roller.roll_for,
            "bot": turns.move,
            "deadline": partial(handle_deadline, loader, writer, self.due, self.uptime),
        }
        mailer = Mailer(settings.smtp_url, settings.sender) if settings.smtp_url else None
        delivery = Delivery(
            self.outbox,
            queries,
            self.presence,
            settings.site,
            mailer,
            self.webhooks,
            AccountSteps(self.store),
        )
        coach = Coach(loader, queries.reviews)
        return WorkerServices(
            loader, self.subscriber, self.due, roller, turns, coach, self.queues, handlers, delivery
        )

    def start_checks(self) -> None:
        def check() -> None:
            self.store.room.look()
            self.store.check()
            self.store.replicas.notice_new()

        in_background(check, _CHECK_SECONDS)

    def start_heartbeat(self) -> None:
        from api.request_counts import note_open_streams

        in_background(self.uptime.beat, BEAT_SECONDS)
        in_background(self.presence.renew, RENEW_SECONDS)
        in_background(lambda: note_open_streams(self.gateway.open), _CHECK_SECONDS)

    def sweep(self) -> list[DueKind]:
        has_room = self.store.room.has_room_for("more")
        return sweep(self.due, self.outbox, self.queries.reviews, self.queues) if has_room else []

    def check_at_start(self) -> None:
        self.group_keeper.mark_all()
        check_running_matches(self.log, self.writer)
        if self.queries.totals.are_stale(installed_games()):
            self.store.redis.set(keys.REBUILD_WANTED(), 1)
        self.rebuild_if_asked()

    def rebuild_if_asked(self) -> None:
        rebuild_if_asked(self.store, self.loader, self.projections)

    def projector(self, *projections: Projection) -> Projector:
        return Projector(self.store, self.loader, projections or self.projections)


def queue_url(settings: Settings) -> str:
    return settings.queue_url or settings.redis_url or ""


def queue_check(settings: Settings, store: Store) -> OnConnect | None:
    """A Redis of the queues' own holds no store to check."""
    return None if settings.queue_url else store.guard.check


def kept_to_its_store(settings: Settings, patience: float = 5) -> Settings:
    """Checks the store for a server, and returns the settings for its child processes."""
    with reach_redis(settings.redis_url or "", patience) as redis:
        is_new, database = not redis.exists(keys.STORE()), redis.get_connection_kwargs().get("db", 0)
    store = reach_store(settings, patience, serves=True)
    if is_new:
        announce(f"A new, empty store was made in database {database} of the Redis at --redis-url.")
    with suppress(ResponseError):
        use_archive(store.redis, settings.archive_url, has_data_folder=False, serves=True)
    store.redis.close()
    return replace(settings, store_copy=store.guard.copy)


def use_archive(redis: Any, url: str | None, has_data_folder: bool, serves: bool = False) -> None:
    """A server starts without an archive that is only out of reach, since running matches do not need it."""
    place = Place(redis)
    try:
        place.use(url, has_data_folder)
    except ArchiveUnavailable as error:
        raise CannotRun(error.cause) from error
    if serves:
        try:
            place.check()
        except ArchiveUnavailable as error:
            logger.error("%s Until then, archived matches answer 503.", error.cause)


def reach_store(settings: Settings, patience: float, serves: bool = False, sets_up: bool = True) -> Store:
    """Every check comes before the first write. `sets_up` allows making a new store, and migrating one."""
    guard = Guard(settings.store_copy, serves, needs_sync=not settings.allow_unsynced_redis)

    def opened(redis: Any) -> Store:
        if is_cluster(redis) and not settings.queue_url:
            raise CannotRun(
                "RQ cannot use a Redis Cluster. Give the job queues a plain Redis with --queue-url."
            )
        if not sets_up:
            check_up_to_date(redis)
        if serves and not settings.store_copy:
            guard.check_every_server(redis)
            check_channel_rights(redis)
        return open_store(redis, replicas=settings.replicas, guard=guard)

    return _retry_until(settings.redis_url or "", opened, patience, guard)


def reach_redis(url: str, patience: float) -> Any:
    def answering(redis: Any) -> Any:
        redis.exists(keys.STORE())
        return redis

    return _retry_until(url, answering, patience, Guard())


def _retry_until(url: str, use: Callable[[Any], ResultT], patience: float, guard: Guard) -> ResultT:
    """Redis may take any time to load its files."""
    deadline, is_loading = time.monotonic() + patience, False
    while True:
        try:
            return use(_connect(url, guard))
        except UnusableStore as error:
            raise CannotRun(str(error)) from error
        except BusyLoadingError:
            if not is_loading:
                logger.warning("Waiting for Redis to load its files.")
            deadline, is_loading = time.monotonic() + patience, True
        except REDIS_ERRORS as error:
            # A child process waits, or it would be started again every second.
            is_final = isinstance(error, AuthenticationError | Unfit) and not guard.copy
            if is_final or time.monotonic() > deadline:
                raise CannotRun(f"Redis cannot be used: {error}") from error
        time.sleep(0.2)


def _connect(url: str, guard: Guard) -> Any:
    try:
        return connect_to_store(url, guard.check)
    except ValueError as error:
        raise CannotRun(f"The Redis address is not valid: {error}") from error

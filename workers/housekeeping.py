"""Keeps Redis from growing for ever: it archives, ends matches that never began, and trims the feed."""

import logging
import random
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from domain.contract.refusal import NotFound, Refusal
from domain.match import upkeep
from domain.match.commit import Decision
from events.log import listing
from events.log.archiving import Archiver
from events.log.damage import Damaged
from events.log.feed import Checkpoints, trim_feed
from events.log.loader import Loaded
from events.log.match_writer import MatchWriter
from events.log.writer import Command
from events.people.quotas import Quotas
from events.people.usage import BYTES_ONCE_ARCHIVED
from events.store import clock, keys
from events.store.archive.files import ArchiveUnavailable
from events.store.connection import REDIS_ERRORS
from events.store.room import CROWDED, write_even_if_full
from events.store.store import Store
from events.store.text import text_of
from events.store.uptime import Uptime

logger = logging.getLogger(__name__)

LOOK_SECONDS = 2
_ROUND_SECONDS = 600
_CROWDED_SECONDS = 20
"""While Redis or someone's quota is filling up: a finished match's stay, and the time between rounds."""
_QUOTA_CROWDED = 0.5
_CROWDED_REVIEW_SECONDS = 600
_TIMES_AS_LONG_AT_A_TABLE = 6
"""A teacher may open a class's tables months ahead."""


@dataclass
class Archived:
    matches: int = 0
    size: int = 0
    failed: list[str] = field(default_factory=list)


@dataclass
class Housekeeper:
    store: Store
    writer: MatchWriter
    archiver: Archiver
    quotas: Quotas
    uptime: Uptime
    checkpoints: Callable[[], list[Checkpoints]]
    archive_after: float
    _last_round: float = field(default_factory=lambda: time.monotonic())

    def work_if_due(self) -> None:
        is_crowded = self.store.room.used >= CROWDED or self.quotas.past(_QUOTA_CROWDED)
        stay = min(self.archive_after, _CROWDED_SECONDS) if is_crowded else self.archive_after
        pause = _CROWDED_SECONDS if self.store.redis.exists(keys.ARCHIVE_FAILURE()) else _ROUND_SECONDS
        if time.monotonic() >= self._last_round + min(stay, pause):
            try:
                self.work(stay)
            finally:
                self._last_round = time.monotonic()

    def work(self, older_than: float) -> None:
        """Archiving comes first, since it makes room for the rest."""
        if self.store.room.used >= CROWDED:
            for key in self.store.redis.scan_iter(keys.COACH_ANSWER.pattern, count=1000):
                self.store.redis.expire(key, _CROWDED_REVIEW_SECONDS, lt=True)
        if self.store.archive.place.url:
            try:
                self.archive(older_than)
            except ArchiveUnavailable as error:
                error.log()
        self.expire()
        self.trim_feed()

    def trim_feed(self) -> None:
        trim_feed(self.store, self.checkpoints())

    def expire(self) -> None:
        before = clock.now() - upkeep.UNSTARTED_MS
        for each in listing.last_events(self.store):
            # A restore or a change of rules adds an event, and so gives the match its whole time again.
            if each.leaves_it_idle and each.time <= before:
                with suppress(Refusal):
                    self.writer.execute(each.match, Command.of(""), self._expiry)

    def _expiry(self, loaded: Loaded) -> Decision | None:
        """Time does not count while the server is down, or when its clock leaps ahead."""
        since = loaded.record.last_active
        lost = sum(end - max(start, since) for start, end in self.uptime.outages_until_now(since))
        waited = (clock.now() - since - lost) // (_TIMES_AS_LONG_AT_A_TABLE if loaded.secrets.table else 1)
        return upkeep.expire(loaded.match, since + waited)

    def archive(self, older_than: float, progress: Callable[[list[str]], Iterable[str]] = iter) -> Archived:
        """Raises ArchiveUnavailable. What has been archived by then stays so."""
        store, done, before = self.store, Archived(), clock.now() - older_than * 1000
        ended = {
            each.match
            for each in listing.last_events(store)
            if each.ends_the_match and (each.time <= before or not older_than)
        }
        # Shuffled, so that two keepers seldom work on the same match.
        ids = list(ended | listing.added_to_since_archived(store))
        random.shuffle(ids)
        try:
            if ids:
                store.archive.place.prepare()
            for match_id in progress(ids):
                self._move(match_id, done)
        except ArchiveUnavailable:
            write_even_if_full(store.redis, "SET", keys.ARCHIVE_FAILURE(), 1)
            raise
        finally:
            self.free_what_is_left()
        if store.redis.exists(keys.ARCHIVE_FAILURE()):
            store.redis.delete(keys.ARCHIVE_FAILURE())
        return done

    def _move(self, match_id: str, done: Archived) -> None:
        try:
            size = self.archiver.move(match_id)
        except NotFound:
            return
        except (ArchiveUnavailable, *REDIS_ERRORS):
            raise
        except Exception as error:
            if not isinstance(error, Damaged):
                logger.error("Match %s cannot be archived, and stays in Redis: %r", match_id, error)
            done.failed.append(match_id)
            return
        done.matches, done.size = done.matches + bool(size), done.size + size

    def free_what_is_left(self) -> None:
        """The snapshots and the charges of matches that have left Redis."""
        redis, scan = self.store.redis, partial(self.store.redis.scan_iter, count=1000)
        snapshots = {key: text_of(key).split(":")[-2] for key in scan(keys.SNAPSHOTS.pattern)}
        charged = {text_of(key).rpartition(":")[2] for key in scan(keys.USAGE_OF("match", "*"))}
        gone = listing.not_in_redis(self.store, {*snapshots.values(), *charged})
        for key in (key for key, match_id in snapshots.items() if match_id in gone):
            redis.unlink(key)
        for match_id in charged & gone:
            self.quotas.usage.release("match", match_id, left=BYTES_ONCE_ARCHIVED)

"""Figures for Prometheus."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cachetools import TTLCache, cached
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from api import request_counts
from api.limits import Limiter
from events.log.damage import SetAside
from events.log.due import DUE_KINDS
from events.log.feed import feed_ends, pointer_id
from events.store import clock, keys
from events.store.archive.files import ArchiveUnavailable
from events.store.connection import REDIS_ERRORS, primaries
from events.store.store import Store
from projections.stored.projection import Projection
from workers.backlog import Oldest, failed_matches, overdue, unprojected

# Anyone may ask for the figures, and those of the store take some hundreds of reads.
_FRESH_SECONDS = 1
_ARCHIVE_FRESH_SECONDS = 10


class Metrics(Collector):
    def __init__(
        self, store: Store, queue_redis: Any, limiter: Limiter, projections: Sequence[Projection]
    ) -> None:
        self._store, self._queue_redis = store, queue_redis
        self._projections = projections
        self._of_store = cached(TTLCache[object, list[Metric]](1, _FRESH_SECONDS))(self._ask_store)
        self._sees_archive = cached(TTLCache[object, bool](1, _ARCHIVE_FRESH_SECONDS))(self._ask_archive)
        self._limiter = limiter
        self._first_seen: dict[str, tuple[Oldest, float]] = {}

    def text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterable[Metric]:
        text = "1 if this process counts the rate limits with the others, or they are off."
        shared = GaugeMetricFamily("turnstream_rate_limits_shared", text, int(self._limiter.is_shared))
        return [*request_counts.collect(), *self._of_store(), shared]

    def _ask_store(self) -> list[Metric]:
        try:
            found = [*self._backlog(), *self._memory(), self._damaged(), self._clock(), *self._archive()]
        except REDIS_ERRORS:
            found = []
        store_up = GaugeMetricFamily("turnstream_store_up", "1 if Redis answers.", int(bool(found)))
        return [*found, store_up, self._queue_up()]

    def _queue_up(self) -> Metric:
        try:
            is_up = self._queue_redis.ping()
        except REDIS_ERRORS:
            is_up = False
        return GaugeMetricFamily("turnstream_queue_up", "1 if the job queues' Redis answers.", int(is_up))

    def _backlog(self) -> Iterator[Metric]:
        waiting = {kind: overdue(self._store, kind) for kind in DUE_KINDS}
        yield _gauge(
            "due_matches",
            "Matches that wait for a worker: to roll (chance), to move a bot, or to end a turn clock.",
            "kind",
            {kind: count for kind, (count, _) in waiting.items()},
        )
        yield _gauge(
            "due_oldest_seconds",
            "How long the first of them has waited.",
            "kind",
            {kind: self._age(kind, oldest) for kind, (_, oldest) in waiting.items()},
        )
        yield _gauge(
            "projection_lag_seconds",
            "Age of the oldest command that a projection has not taken in.",
            "projection",
            {
                each.name.strip("{}"): self._age(each.name, unprojected(self._store, each))
                for each in self._projections
            },
        )
        yield _gauge(
            "projection_failed_matches",
            "Matches that a projection has failed on, and is trying again.",
            "projection",
            {each.name.strip("{}"): failed_matches(self._store, each) for each in self._projections},
        )

    def _age(self, whose: str, oldest: Oldest | None) -> float:
        """If the clock has been set back, it is at least the time since this process first saw it wait."""
        if oldest is None:
            return 0
        if whose not in self._first_seen or self._first_seen[whose][0] != oldest:
            self._first_seen[whose] = oldest, time.monotonic()
        return max((clock.now() - oldest.time) / 1000, time.monotonic() - self._first_seen[whose][1])

    def _clock(self) -> Metric:
        latest = max((pointer_id(each)[0] for each in feed_ends(self._store).values()), default=0)
        text = "How far this machine's clock is behind the time of the latest command."
        return GaugeMetricFamily("turnstream_clock_behind_seconds", text, max(0, latest - clock.now()) / 1000)

    def _archive(self) -> Iterator[Metric]:
        if self._store.archive.place.url or self._store.archive.place.folder:
            is_up = self._sees_archive() and not self._store.redis.exists(keys.ARCHIVE_FAILURE())
            text = "1 if this machine can read the archive, and the last try to write to it did not fail."
            yield GaugeMetricFamily("turnstream_archive_up", text, int(is_up))

    def _ask_archive(self) -> bool:
        try:
            self._store.archive.place.check()
        except ArchiveUnavailable as error:
            error.log()
            return False
        return True

    def _damaged(self) -> Metric:
        text = "Matches that are set aside, since what is stored of them is damaged."
        return GaugeMetricFamily("turnstream_damaged_matches", text, len(SetAside(self._store).all()))

    def _memory(self) -> Iterator[Metric]:
        nodes = [node.info("memory") for node in primaries(self._store.redis)]
        for name, field, text in [
            ("used", "used_memory", "Memory that Redis uses."),
            ("limit", "maxmemory", "Memory at which Redis refuses commands, or 0 for no limit."),
        ]:
            total = sum(node.get(field, 0) for node in nodes)
            yield GaugeMetricFamily(f"turnstream_store_memory_{name}_bytes", text, total)


def _gauge(name: str, text: str, label: str, values: dict[str, float]) -> Metric:
    family = GaugeMetricFamily(f"turnstream_{name}", text, labels=[label])
    for whose, value in values.items():
        family.add_metric([whose], value)
    return family

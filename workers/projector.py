"""Feeds a projection from the feed, and makes it again from the logs."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence

from events.engine import Engine
from events.log.due import DUE_KINDS, due_times
from events.log.feed import feed_ends, read_feed
from events.log.loader import Loaded
from events.store.connection import REDIS_ERRORS
from events.store.store import CACHE_PREFIX
from projections.stored.projection import Projection

logger = logging.getLogger(__name__)


class Projector:
    def __init__(self, engine: Engine, projection: Projection) -> None:
        self._engine = engine
        self._projection = projection
        self._checkpoint = f"{projection.prefix}checkpoint"
        self.is_behind = False

    def catch_up(self) -> int:
        """Take in one batch of news, and say how many matches it held."""
        store = self._engine.store
        after = {
            int(partition): at.decode() for partition, at in store.redis.hgetall(self._checkpoint).items()
        }
        news = read_feed(store, after)
        self.is_behind = news.has_more
        for match_id, version in news.versions.items():
            _with_match(self._engine, match_id, self._projection.update, version)
        # Saved last: a projector that dies in mid-batch does the batch again.
        self.save_checkpoints(news.checkpoints)
        return len(news.match_ids)

    def save_checkpoints(self, checkpoints: Mapping[int, str]) -> None:
        if checkpoints:
            self._engine.store.redis.hset(self._checkpoint, mapping=checkpoints)


def rebuild(
    engine: Engine, projections: Sequence[Projection], progress: Callable[[list[str]], Iterable[str]] = iter
) -> tuple[int, int]:
    """Make snapshots, projections and what is due again. Returns how many matches there are, and failed."""
    store = engine.store
    for prefix in (CACHE_PREFIX, *(projection.prefix for projection in projections)):
        store.delete_under(prefix)
    ends = feed_ends(store)

    def take_in(loaded: Loaded) -> None:
        due = due_times(loaded.record)
        for kind in DUE_KINDS:
            engine.due.correct(kind, loaded.record.id, loaded.record.version, due.get(kind))
        for projection in projections:
            projection.update(loaded)

    match_ids = sorted(set(engine.log.match_ids()))
    failed = sum(not _with_match(engine, match_id, take_in) for match_id in progress(match_ids))
    for projection in projections:
        Projector(engine, projection).save_checkpoints(ends)
    return len(match_ids), failed


def _with_match(
    engine: Engine, match_id: str, use: Callable[[Loaded], None], at_least: int | None = None
) -> bool:
    try:
        use(engine.loader.load(match_id, at_least))
    except REDIS_ERRORS:
        raise
    except Exception as error:
        logger.error("Match %s is left out of a projection: %r", match_id, error)
        return False
    return True

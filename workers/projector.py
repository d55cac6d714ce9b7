"""Feeds a projection from the feed, and makes it again from the logs."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence

from events.log.due import DUE_KINDS, Due, due_times
from events.log.feed import feed_ends, read_feed
from events.log.loader import Loaded, Loader
from events.log.streams import Log
from events.store import keys
from events.store.connection import REDIS_ERRORS
from events.store.store import Store
from projections.stored.projection import Projection

logger = logging.getLogger(__name__)


class Projector:
    def __init__(self, store: Store, loader: Loader, projection: Projection) -> None:
        self._store = store
        self._loader = loader
        self._projection = projection
        self._checkpoint = keys.CHECKPOINT(projection.name)
        self.is_behind = False

    def catch_up(self) -> int:
        """Take in one batch from the feed, and say how many matches it held."""
        store = self._store
        after = {
            int(partition): at.decode() for partition, at in store.redis.hgetall(self._checkpoint).items()
        }
        moved = read_feed(store, after)
        self.is_behind = moved.has_more
        for match_id, version in moved.versions.items():
            _with_match(self._loader, match_id, self._projection.update, version)
        # Saved last: a projector that dies in mid-batch does the batch again.
        self.save_checkpoints(moved.checkpoints)
        return len(moved.match_ids)

    def save_checkpoints(self, checkpoints: Mapping[int, str]) -> None:
        if checkpoints:
            self._store.redis.hset(self._checkpoint, mapping=checkpoints)


def rebuild(
    store: Store,
    loader: Loader,
    projections: Sequence[Projection],
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> tuple[int, int]:
    """Make snapshots, projections and what is due again. Returns how many matches there are, and failed."""
    for prefix in (keys.CACHE(""), *(keys.PROJECTION(projection.name) for projection in projections)):
        store.delete_under(prefix)
    ends, due = feed_ends(store), Due(store)

    def take_in(loaded: Loaded) -> None:
        times = due_times(loaded.record)
        for kind in DUE_KINDS:
            due.correct(kind, loaded.record.id, loaded.record.version, times.get(kind))
        for projection in projections:
            projection.update(loaded)

    match_ids = sorted(set(Log(store).match_ids()))
    failed = sum(not _with_match(loader, match_id, take_in) for match_id in progress(match_ids))
    for projection in projections:
        Projector(store, loader, projection).save_checkpoints(ends)
    return len(match_ids), failed


def _with_match(
    loader: Loader, match_id: str, use: Callable[[Loaded], None], at_least: int | None = None
) -> bool:
    try:
        use(loader.load(match_id, at_least))
    except REDIS_ERRORS:
        raise
    except Exception as error:
        logger.error("Match %s is left out of a projection: %r", match_id, error)
        return False
    return True

"""Makes snapshots, projections and what is due again, from the logs alone."""

import logging
from collections.abc import Callable, Iterable, Sequence

from events.log.due import DUE_KINDS, Due, due_times
from events.log.feed import feed_ends
from events.log.loader import Loader
from events.log.streams import Log
from events.store import keys
from events.store.connection import REDIS_ERRORS
from events.store.store import Store
from projections.stored import generations
from projections.stored.projection import Projection
from workers.projector import Projector, Target

logger = logging.getLogger(__name__)


def rebuild(
    store: Store,
    loader: Loader,
    projections: Sequence[Projection],
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> tuple[int, int]:
    """Returns how many matches there are, and how many failed or are damaged.

    The old projections serve until the end.
    """
    store.delete_under(keys.CACHE(""))
    targets = [Target(each, generations.begin(store.redis, each.name)) for each in projections]
    projector, due, ends = Projector(store, loader, projections), Due(store), feed_ends(store)
    match_ids = Log(store).ids_to_check()
    # Checked first, so that no projection takes in the sound beginning of a damaged match.
    damaged = set(loader.damaged(match_ids))
    loader.take_back_all_but(damaged)
    failed = len(damaged)
    for match_id in progress([each for each in match_ids if each not in damaged]):
        is_read = _record_what_is_due(due, loader, match_id)
        is_projected = projector.project(match_id, dict.fromkeys(targets, 1), None)
        failed += not (is_read and is_projected)
    projector.save_checkpoints(targets, ends)
    # What was played meanwhile is taken in first, so that no list goes back in time at the swap.
    while projector.catch_up(targets) and projector.is_behind:
        pass
    try:
        for projection, generation in targets:
            generations.swap_in(store.redis, projection.name, generation)
    finally:
        for projection in projections:
            generations.expire_unused(store.redis, projection.name)
    store.redis.delete(keys.REBUILD_WANTED())
    return len(match_ids), failed


def rebuild_if_asked(store: Store, loader: Loader, projections: Sequence[Projection]) -> None:
    if store.redis.exists(keys.REBUILD_WANTED()):
        rebuild(store, loader, projections)


def _record_what_is_due(due: Due, loader: Loader, match_id: str) -> bool:
    """False if the match cannot be read."""
    try:
        record = loader.load(match_id).record
    except REDIS_ERRORS:
        raise
    except Exception as error:
        logger.error("Match %s cannot be read: %r", match_id, error)
        return False
    times = due_times(record)
    for kind in DUE_KINDS:
        due.correct(kind, match_id, record.version, times.get(kind))
    return True

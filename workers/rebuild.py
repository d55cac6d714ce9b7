"""Makes snapshots, projections and what is due again, from the logs alone."""

import logging
from collections.abc import Callable, Iterable, Sequence

from redis.exceptions import OutOfMemoryError

from domain.contract.refusal import Busy
from events.log.due import DUE_KINDS, Due, due_times
from events.log.feed import feed_ends
from events.log.listing import ids_to_check
from events.log.loader import Loader
from events.store import keys
from events.store.connection import REDIS_ERRORS
from events.store.leases import delete_if_same, held_lease
from events.store.store import Store
from projections.stored import generations
from projections.stored.projection import Projection
from workers.projector import Projector, Target

logger = logging.getLogger(__name__)

Progress = Callable[[list[str]], Iterable[str]]

_LEASE_SECONDS = 10
_LONGEST_SECONDS = 7 * 24 * 3600


def rebuild(
    store: Store,
    loader: Loader,
    projections: Sequence[Projection],
    progress: Progress = iter,
) -> tuple[int, int]:
    """Returns how many matches there are, and how many failed or are damaged.

    The old projections serve until the end.
    """
    store.archive.place.check()
    store.delete_under(keys.CACHE(""))
    return _rebuild_projections(store, loader, projections, progress)


def _rebuild_projections(
    store: Store, loader: Loader, projections: Sequence[Projection], progress: Progress = iter
) -> tuple[int, int]:
    asked = store.redis.get(keys.REBUILD_WANTED())
    targets = [Target(each, generations.begin(store.redis, each.name)) for each in projections]
    try:
        counts = _build(store, loader, targets, progress)
    except (Busy, OutOfMemoryError):
        # On a Redis that is short of room, half a copy must not stay.
        for projection, generation in targets:
            store.delete_under(keys.PROJECTION(projection.name) + generation)
        raise
    try:
        for projection, generation in targets:
            generations.swap_in(store.redis, projection.name, generation)
    finally:
        for projection in projections:
            generations.expire_unused(store.redis, projection.name)
    # It stays wanted if it has been asked for again meanwhile.
    delete_if_same(store.redis, keys.REBUILD_WANTED(), asked or b"")
    return counts


def _build(store: Store, loader: Loader, targets: Sequence[Target], progress: Progress) -> tuple[int, int]:
    projections = [each.projection for each in targets]
    projector, due, ends = Projector(store, loader, projections), Due(store), feed_ends(store)
    # The feed is not trimmed past these. They lapse, in case this rebuild is cut short.
    projector.save_checkpoints(targets, {0: "0-0"} | ends)
    for target in targets:
        store.redis.expire(target.key(keys.CHECKPOINT), _LONGEST_SECONDS)
    match_ids = ids_to_check(store)
    # Checked first, so that no projection takes in the sound beginning of a damaged match.
    damaged = set(loader.damaged(match_ids))
    loader.take_back_all_but(damaged)
    failed = len(damaged)
    for match_id in progress([each for each in match_ids if each not in damaged]):
        is_read = _record_what_is_due(due, loader, match_id)
        is_projected = projector.project(match_id, dict.fromkeys(targets, 1), None)
        failed += not (is_read and is_projected)
    for target in targets:
        if not store.redis.persist(target.key(keys.CHECKPOINT)):
            raise Busy("Another rebuild began after this one, or it took over a week. Nothing was replaced.")
    # What was played meanwhile is taken in first, so that no list goes back in time at the swap.
    while projector.catch_up(targets) and projector.is_behind:
        pass
    return len(match_ids), failed


def rebuild_if_asked(store: Store, loader: Loader, projections: Sequence[Projection]) -> None:
    """One keeper at a time, or each would overtake the other. Caches are left, since the server is in use."""
    if store.redis.exists(keys.REBUILD_WANTED()) and store.room.has_room_for("new"):
        store.archive.place.check()
        with held_lease(store.redis, keys.REBUILDING(), _LEASE_SECONDS) as is_held:
            if is_held:
                _rebuild_projections(store, loader, projections)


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

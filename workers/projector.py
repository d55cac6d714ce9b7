"""Hands each commit to each projection, and tries again where one fails."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from redis import ResponseError

from domain.contract.refusal import NotFound
from domain.match.record import Span
from events.log.damage import Damaged
from events.log.feed import Checkpoints, feed_ends, feed_starts, read_feed
from events.log.loader import Loader
from events.store import clock, keys
from events.store.connection import REDIS_ERRORS
from events.store.room import NoRoom
from events.store.store import Store
from projections.stored import generations
from projections.stored.projection import Projection
from workers.commit_reader import CommitReader

logger = logging.getLogger(__name__)

_RETRIES_AT_ONCE = 50


class Target(NamedTuple):
    """A projection, and the generation of it that is written."""

    projection: Projection
    generation: str

    def key(self, kind: keys.Key) -> str:
        return kind(self.projection.name, self.generation)


class Projector:
    def __init__(self, store: Store, loader: Loader, projections: Sequence[Projection]) -> None:
        self._store = store
        self._redis = store.redis
        self._loader = loader
        self._projections = projections
        self._reader = CommitReader(loader)
        self._retry_cursors = defaultdict[Target, int](int)
        self._last_in_use: list[Target] = []
        self.is_behind = False

    def catch_up(self, targets: Sequence[Target] | None = None) -> int:
        """Takes in one batch from the feed, and says how many matches it held."""
        # Projections are usually at the same checkpoint, and then share one reading of the feed and the logs.
        groups = defaultdict[frozenset[tuple[int, str]], list[Target]](list)
        for target in targets or self._in_use():
            own = generations.checkpoints(self._redis, target.projection.name, target.generation)
            groups[frozenset(own.items())].append(target)
        matches, self.is_behind = set[str](), False
        for reached, group in groups.items():
            if not reached and feed_starts(self._store):
                # It starts afresh, and the feed no longer leads to every match.
                self._redis.set(keys.REBUILD_WANTED(), 1)
                self.save_checkpoints(group, feed_ends(self._store) or {0: "0-0"})
                continue
            moved = read_feed(self._store, dict(reached))
            self._hand_over(moved.spans, group)
            # Saved last: a projector that dies in mid-batch does the batch again.
            self.save_checkpoints(group, moved.checkpoints)
            matches |= moved.spans.keys()
            self.is_behind |= moved.has_more
        return len(matches)

    def retry_failed(self) -> None:
        """Some of the failed matches, each in its turn."""
        for target in self._in_use():
            cursor = self._retry_cursors[target]
            cursor, failed = self._redis.hscan(target.key(keys.FAILED_FROM), cursor, count=_RETRIES_AT_ONCE)
            self._retry_cursors[target] = cursor
            for match_id, first in failed.items():
                self.project(match_id.decode(), {target: int(first)}, None, had_failed=[target])

    def project(
        self, match_id: str, starts: Mapping[Target, int], last: int | None, had_failed: Sequence[Target] = ()
    ) -> bool:
        """Hands each target the commits from its start up to `last`, or else the end. False if any failed."""
        pending = dict(starts)
        try:
            last = last or self._loader.load(match_id).record.version
            for stored in self._reader.between(match_id, min(starts.values()), last):
                for target in [each for each, first in pending.items() if first <= stored.commit.version]:
                    try:
                        target.projection.handle(stored, target.generation)
                    except Exception as error:
                        if _is_outage(error):
                            raise
                        self._note_failure(target, match_id, stored.commit.first, error)
                        del pending[target]
                if not pending:
                    break
        except (NotFound, Damaged):
            # A failover can lose a match. A damaged one is counted apart, and only a rebuild takes it back.
            pass
        except Exception as error:
            if _is_outage(error):
                raise
            for target, first in pending.items():
                self._note_failure(target, match_id, first, error)
            return False
        for target in pending.keys() & had_failed:
            self._redis.zrem(target.key(keys.FAILED_SINCE), match_id)
            self._redis.hdel(target.key(keys.FAILED_FROM), match_id)
        return len(pending) == len(starts)

    def save_checkpoints(self, targets: Sequence[Target], checkpoints: Checkpoints) -> None:
        batch = self._redis.pipeline(transaction=False)
        for target in targets if checkpoints else ():
            batch.hset(target.key(keys.CHECKPOINT), mapping=checkpoints)
        batch.execute()

    def checkpoints(self) -> list[Checkpoints]:
        """Of each generation that is in use, or is being built."""
        found: list[Checkpoints] = []
        for each in self._projections:
            in_use, building = (
                generations.current(self._redis, each.name),
                generations.building(self._redis, each.name),
            )
            for generation in {in_use, building}:
                reached = generations.checkpoints(self._redis, each.name, generation)
                if reached or generation == in_use:
                    found.append(reached)
        return found

    def _in_use(self) -> list[Target]:
        targets = [Target(each, generations.current(self._redis, each.name)) for each in self._projections]
        for replaced in set(self._last_in_use) - set(targets):
            # The last batch may have written to it after the rebuild cleared it away.
            generations.expire_unused(self._redis, replaced.projection.name)
        self._last_in_use = targets
        return targets

    def _hand_over(self, spans: Mapping[str, Span], targets: Sequence[Target]) -> None:
        """A match that has failed starts again from its failure, so that its commits stay in order."""
        if not spans:
            return
        failed_from = {
            target: dict(
                zip(spans, self._redis.hmget(target.key(keys.FAILED_FROM), list(spans)), strict=True)
            )
            for target in targets
        }
        for match_id, (first, last) in spans.items():
            starts = {target: min(first, int(failed_from[target][match_id] or first)) for target in targets}
            self.project(
                match_id, starts, last, [target for target in targets if failed_from[target][match_id]]
            )

    def _note_failure(self, target: Target, match_id: str, first: int, error: Exception) -> None:
        self._redis.hset(target.key(keys.FAILED_FROM), match_id, first)
        if self._redis.zadd(target.key(keys.FAILED_SINCE), {match_id: clock.now()}, nx=True):
            name = target.projection.name.strip("{}")
            logger.error(
                "The projection %s failed on match %s, and will try again: %r", name, match_id, error
            )


def _is_outage(error: Exception) -> bool:
    """A plain ResponseError, as for a key of the wrong type, may concern one match alone.

    So does a move that finds no room, while the lists still have the reserve.
    """
    return isinstance(error, REDIS_ERRORS) and type(error) not in (ResponseError, NoRoom)

"""The logs of classes and tournaments, and which of them have work for the keeper."""

import re
import threading
from collections.abc import Iterator, Sequence

from cachetools import LRUCache

from domain.contract.refusal import NotFound
from domain.groups.events import (
    GROUP_EVENTS,
    DeletionBegan,
    GroupCreated,
    GroupDeleted,
    GroupEnded,
    GroupEvent,
    RoundBegan,
)
from domain.groups.record import GroupRecord
from domain.match.commit import Commit
from domain.match.record import Waits
from events.log.chain import GENESIS
from events.log.draft import Append, Draft, Receipt
from events.log.envelope import decode_commit, encode_commits
from events.log.event_types import EventTypes
from events.log.live import Published
from events.log.loader import MATCH_ID
from events.log.streams import ANY_VERSION, Log, end_write
from events.store import clock, keys
from events.store.room import Growth
from events.store.store import Store
from events.store.text import text_of

_EVENT_TYPES = EventTypes(GROUP_EVENTS)
_DONE_IF_SAME = (
    "if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end"
)


def no_such_group() -> NotFound:
    return NotFound("There is no such class or tournament, or it is not open to you.")


def _growth(events: Sequence[GroupEvent], by: str | None) -> Growth:
    if by and any(isinstance(each, GroupCreated | RoundBegan) for each in events):
        return "new"
    return (
        "end"
        if any(isinstance(each, GroupEnded | DeletionBegan | GroupDeleted) for each in events)
        else "more"
    )


class GroupLogs:
    def __init__(self, store: Store, log: Log) -> None:
        self._store, self._log = store, log
        self._cache, self._lock = LRUCache[str, GroupRecord](500), threading.Lock()

    def load(self, group_id: str) -> GroupRecord:
        """Threads share the record, so never change it."""
        head = (
            self._log.hash_at(group_id, ANY_VERSION, keys.GROUP_LOG)
            if MATCH_ID.fullmatch(group_id)
            else GENESIS
        )
        if head == GENESIS:
            raise no_such_group()
        if not (group := self.latest(group_id)) or group.hash != head:
            group = self._folded(group_id)
            with self._lock:
                self._cache[group_id] = group
        return group

    def exists(self, group_id: str) -> bool:
        return bool(self._store.redis.exists(self._store.match_key(group_id, keys.GROUP_LOG)))

    def latest(self, group_id: str) -> GroupRecord | None:
        with self._lock:
            return self._cache.get(group_id)

    def receipts_key(self, group_id: str) -> str:
        return self._store.match_key(group_id, keys.GROUP_RECEIPTS)

    def draft(
        self,
        group_id: str,
        so_far: GroupRecord | None,
        events: Sequence[GroupEvent],
        by: str | None,
        time: int = 0,
    ) -> Draft:
        version, head = (so_far.version, so_far.hash) if so_far else (0, GENESIS)
        receipts, store = self.receipts_key(group_id), self._store
        if not events:
            return Draft(receipts, Receipt(version, head))
        commit = Commit(tuple(events), Waits(), 0, by=by, first=version + 1, time=time or clock.now())
        [entry] = encode_commits([commit], self._log.seed(group_id, keys.GROUP_LOG), head)
        also = [
            end_write(receipts, entry.version, entry.head, keys.GROUP_LOG),
            ("HINCRBY", keys.GROUPS_DUE(store.partition_of(group_id)), group_id, 1),
        ]
        append = Append(store.match_key(group_id, keys.GROUP_LOG), head, [entry], Published(group_id), also)
        return Draft(receipts, Receipt(entry.version, entry.head), [append], _growth(events, by))

    def ids(self) -> list[str]:
        found = self._store.redis.scan_iter(keys.GROUP_LOG.pattern, count=1000, _type="stream")
        return sorted({re.findall(keys.GROUP_LOG.regex, text_of(key))[0][1] for key in found})

    def mark_due(self, group_id: str) -> None:
        self._store.redis.hincrby(keys.GROUPS_DUE(self._store.partition_of(group_id)), group_id)

    def due(self) -> Iterator[tuple[str, bytes]]:
        """Each with a count of its marks, to give to `done`."""
        batch = self._store.redis.pipeline(transaction=False)
        for partition in range(self._store.partitions):
            batch.hgetall(keys.GROUPS_DUE(partition))
        return ((text_of(group_id), marks) for each in batch.execute() for group_id, marks in each.items())

    def done(self, group_id: str, marks: bytes) -> None:
        """It stays due if it has been marked again meanwhile."""
        key = keys.GROUPS_DUE(self._store.partition_of(group_id))
        self._store.redis.eval(_DONE_IF_SAME, 1, key, group_id, marks)

    def _folded(self, group_id: str) -> GroupRecord:
        self._log.check_end(group_id, keys.GROUP_LOG)
        group = None
        for entry in self._log.forwards(group_id, page=512, kind=keys.GROUP_LOG):
            commit = decode_commit(entry, _EVENT_TYPES)
            if created := commit.find(GroupCreated):
                group = created.blank(group_id, commit.time)
            if group is None:
                break
            for event in commit.events:
                event.apply(group)
            if any(isinstance(each, RoundBegan | GroupEnded | DeletionBegan) for each in commit.events):
                group.last_ending = commit.time
            group.version, group.hash = entry.version, entry.head
        if group is None:
            raise no_such_group()
        return group

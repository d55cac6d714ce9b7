"""Loads a match: from this process's cache or a snapshot, then caught up from its stream."""

import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from operator import itemgetter
from typing import Any

from cachetools import LRUCache
from msgspec import structs

from domain.contract.refusal import InvalidRequest, NotFound, RulesError
from domain.match.commit import Commit
from domain.match.engine_events import MatchCreated
from domain.match.line import needs_snapshot
from domain.match.match import Match
from domain.match.record import MatchRecord
from domain.match.secrecy import no_such_match
from domain.memo import Memo
from domain.packs.source import BadPack, Pack
from domain.plugins.stored_rules import rules_for
from events.log.chain import GENESIS
from events.log.damage import Damaged
from events.log.envelope import Entry, decode_commit
from events.log.event_types import EventTypes, event_types_of
from events.log.live import Published
from events.log.snapshots import Snapshots
from events.log.streams import Log, MatchSecrets
from events.packs.stored import StoredPacks

MATCH_ID = re.compile(r"[a-z0-9]{1,32}")
_CACHED_MATCHES = 2000
_RECENT_ENTRIES, _ENTRIES_HEARD = 8, 12


_read_backwards = Memo[tuple["StoredCommits", int], tuple[Entry, Commit]](10_000)


@dataclass(frozen=True, eq=False)
class StoredCommits:
    """A log that has lost entries, as in a restore, gets a new one. So what it has read stays true."""

    log: Log
    snapshots: Snapshots
    blank: Match

    @cached_property
    def event_types(self) -> EventTypes:
        return event_types_of(self.blank.game_type)

    def entries(self, seq: int = 1, by_chain: bool = False) -> Iterator[Entry]:
        return self.log.forwards(self.blank.record.id, seq, seed=self.blank.seed, by_chain=by_chain)

    def following(self, version: int, head: str) -> Iterator[Entry] | None:
        return self.log.following(self.blank.record.id, version, head, self.blank.seed)

    def decoded(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, Commit]]:
        return ((entry, decode_commit(entry, self.event_types)) for entry in entries)

    def backwards(self, version: int) -> Iterator[Commit]:
        return map(itemgetter(1), self.entries_backwards(version))

    def entries_backwards(self, version: int, page: int = 16) -> Iterator[tuple[Entry, Commit]]:
        """Pages and undo go over the same last entries at every move, so those that are read are kept."""
        while kept := _read_backwards[self, version]:
            yield kept
            version = kept[1].first - 1
        for entry in self.log.backwards(self.blank.record.id, version, page, self.blank.seed):
            yield _read_backwards[self, entry.version] or self.keep(
                (entry, decode_commit(entry, self.event_types))
            )

    def keep(self, read: tuple[Entry, Commit]) -> tuple[Entry, Commit]:
        return _read_backwards.keep((self, read[0].version), read)

    def saved_state(self, version: int) -> Any | None:
        match, _ = self.snapshots.latest(self.blank, version) or (self.blank, "")
        return match.state if match.record.version == version else None


@dataclass(frozen=True)
class Loaded:
    match: Match
    hash: str
    secrets: MatchSecrets
    history: StoredCommits
    recent: tuple[tuple[Entry, Commit], ...] = ()
    """The last few entries, so that a live stream need not read the log."""

    @property
    def record(self) -> MatchRecord:
        return self.match.record

    def holds(self, seq: int, event_hash: str | None = None) -> bool:
        """Whether the log has this event. After a restore it may lack one that a client has seen."""
        if seq >= self.record.version and event_hash == self.hash:
            return seq == self.record.version
        if seq > self.record.version or not (seq and event_hash):
            return seq <= self.record.version
        entry, _ = next(self.since(seq))
        return entry.hashes[seq - entry.first] == event_hash

    def backwards(self, version: int, page: int) -> Iterator[tuple[Entry, Commit]]:
        for each in self.recent:
            if not _read_backwards[self.history, each[0].version]:
                self.history.keep(each)
        return self.history.entries_backwards(version, page)

    def since(self, seq: int, by_chain: bool = False) -> Iterator[tuple[Entry, Commit]]:
        """The entries from the one that holds `seq` up to this version, each with its commit."""
        version = self.record.version
        if self.recent and self.recent[0][1].first <= seq and not by_chain:
            return (both for both in self.recent if both[0].version >= seq)
        entries = self.history.entries(seq, by_chain) if seq <= version else ()
        return self.history.decoded(takewhile(lambda entry: entry.version <= version, entries))


class Loader:
    def __init__(self, log: Log, snapshots: Snapshots, packs: StoredPacks) -> None:
        self._log = log
        self._snapshots = snapshots
        self._packs = packs
        self._cache: LRUCache[str, Loaded] = LRUCache(_CACHED_MATCHES)
        self._heard = Memo[str, deque[Published]](_CACHED_MATCHES // 2)
        self._lock = threading.Lock()

    def load(self, match_id: str, at_least: int | None = None) -> Loaded:
        """The match as it stands in the store now, or at any version from `at_least`."""
        cached = self._kept(match_id)
        if cached and at_least and cached.record.version >= at_least:
            return cached
        caught_up = cached and self._caught_up(cached)
        return self._cached(self._with_readers(caught_up or self._from_snapshot(self.blank(match_id))))

    def undamaged(self, match_ids: Iterable[str]) -> Iterator[Loaded]:
        """For work on several matches, which one that is set aside or removed must not stop."""
        for match_id in match_ids:
            with suppress(Damaged, NotFound):
                yield self.load(match_id)

    def receipts_key(self, match_id: str) -> str:
        return self._log.receipts_key(match_id)

    def exists(self, match_id: str) -> bool:
        return self._log.secrets(match_id) is not None

    def _kept(self, match_id: str) -> Loaded | None:
        self._log.set_aside.refuse(match_id)
        with self._lock:
            return self._cache.get(match_id)

    def hear(self, published: Published) -> None:
        """Keeps the entry of a match that is cached. It is applied only if the match is wanted."""
        if published.entry and published.match_id in self._cache:
            heard = self._heard[published.match_id]
            if heard is None:
                heard = self._heard.keep(published.match_id, deque(maxlen=_ENTRIES_HEARD))
            heard.append(published)

    def latest(self, match_id: str) -> Loaded | None:
        """The match as this process has last heard of it, without asking the store."""
        if not (cached := self._kept(match_id)):
            return None
        head, entries = cached.hash, []
        for each in list(self._heard.pop(match_id, None) or ()):
            if each.entry and each.previous == head:
                entries.append(each.entry)
                head = each.entry.head
        return self._cached(self._fold(cached, entries)) if entries else cached

    def after(self, match_id: str, published: Sequence[Published]) -> Loaded:
        """The match with these entries applied. It reads the store only if they leave a gap."""
        cached = self.latest(match_id)
        entries = cached and _missing_entries(cached, published)
        if cached is None or entries is None:
            return self.load(match_id)
        return self._cached(self._fold(cached, entries)) if entries else cached

    def _with_readers(self, loaded: Loaded) -> Loaded:
        """They are read each time, since the operator may add one to a match that is cached."""
        record = loaded.record
        secrets = record.imported and record.terms.visibility == "private" and self._log.secrets(record.id)
        if not secrets:
            return loaded
        return replace(
            loaded, match=replace(loaded.match, record=structs.replace(record, readers=secrets.readers))
        )

    def between(self, before: Loaded, now: Loaded) -> Iterator[Loaded]:
        """Each position at which the match waited for a player, after the one and before the other."""
        if not now.holds(before.record.version, before.hash):
            return
        entries = []
        for entry, commit in now.since(before.record.version + 1):
            entries.append(entry)
            if commit.is_play and commit.waits.on == "seats" and entry.version < now.record.version:
                before, entries = self._fold(before, entries), []
                yield before

    def _cached(self, loaded: Loaded) -> Loaded:
        with self._lock:
            self._cache[loaded.record.id] = loaded
        return loaded

    def at(self, now: Loaded, version: int) -> Loaded:
        """The match just after the command that holds this version."""
        if not 1 <= version <= now.record.version:
            raise InvalidRequest(f"There is no position {version}: the match has 1 to {now.record.version}.")
        if version == now.record.version:
            return now
        return self._from_snapshot(replace(now, match=now.history.blank, hash=GENESIS, recent=()), version)

    def blank(self, match_id: str) -> Loaded:
        """The match before its first event."""
        self._log.set_aside.refuse(match_id)
        if not MATCH_ID.fullmatch(match_id):
            raise no_such_match()
        self._log.check_end(match_id)
        entry = self._log.entry_with(match_id, 1)
        secrets = self._log.secrets(match_id) if entry else None
        if entry is None or secrets is None:
            raise no_such_match()
        first = decode_commit(entry, event_types_of(None))
        created = first.find(MatchCreated)
        if created is None:
            raise RulesError("The match was made by a later Turnstream, and cannot be opened on this server.")
        record = MatchRecord.blank(match_id, created.terms, first.time, secrets.imported, secrets.private)
        game = rules_for(created.terms, self._pack(match_id, created.terms.content))
        blank = Match.blank(record, game, bytes.fromhex(secrets.seed))
        return Loaded(blank, GENESIS, secrets, StoredCommits(self._log, self._snapshots, blank))

    def damaged(self, match_ids: Iterable[str]) -> list[str]:
        """Checks all of each match. One that is damaged is set aside."""
        found = []
        for match_id in match_ids:
            try:
                self._log.check(match_id)
                first = self._log.entry_with(match_id, 1)
                if created := first and decode_commit(first, event_types_of(None)).find(MatchCreated):
                    self._pack(match_id, created.terms.content)
            except Damaged:
                found.append(match_id)
        return found

    def take_back_all_but(self, damaged: Iterable[str]) -> None:
        """Ends the setting aside of matches that have been mended."""
        for match_id in self._log.set_aside.all().keys() - set(damaged):
            self._log.set_aside.remove(match_id)

    def _pack(self, match_id: str, content_hash: str) -> Pack:
        try:
            return self._packs.get(content_hash)
        except BadPack:
            raise self._log.set_aside.add(match_id, "its content pack") from None

    def _from_snapshot(self, blank: Loaded, up_to: int | None = None) -> Loaded:
        match, head = self._snapshots.latest(blank.match, up_to) or (blank.match, blank.hash)
        start = replace(blank, match=match, hash=head)
        if match.record.version == up_to:
            return start
        return self._fold(start, blank.history.entries(match.record.version + 1), up_to)

    def _caught_up(self, cached: Loaded) -> Loaded | None:
        """None if the log no longer holds what the cache was made from, as after a restore."""
        entries = cached.history.following(cached.record.version, cached.hash)
        return None if entries is None else self._fold(cached, entries)

    def _fold(self, start: Loaded, entries: Iterable[Entry], up_to: int | None = None) -> Loaded:
        history, match, recent = start.history, start.match, deque(start.recent, _RECENT_ENTRIES)
        commits: list[Commit] = []
        event_types = history.event_types
        with closing(self._snapshots.batch()) as saved:
            for entry in entries:
                commits.append(commit := decode_commit(entry, event_types))
                recent.append((entry, commit))
                if not commit.is_play:
                    # It may be a rewind, which will look for these snapshots in Redis.
                    saved.send()
                if needs_snapshot(commit):
                    match, commits = match.after(commits, history), []
                    saved.add(match, entry.head)
                if up_to is not None and entry.version >= up_to:
                    break
        head = recent[-1][0].head if recent else start.hash
        match = match.after(commits, history) if commits else match
        return Loaded(match, head, start.secrets, history, tuple(recent))


def _missing_entries(loaded: Loaded, published: Sequence[Published]) -> list[Entry] | None:
    """The published entries that the match lacks. None if they do not follow from its last hash."""
    known, head, entries = [entry.head for entry, _ in loaded.recent], loaded.hash, []
    for each in published:
        if each.entry and each.previous == head:
            entries.append(each.entry)
            head = each.entry.head
        elif each.entry is None or each.entry.head not in known:
            return None
    return entries if published else None

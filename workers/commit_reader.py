"""Reads a match's commits for projections, each with the record that it led to. It plays no game."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from cachetools import LRUCache

from domain.match.fold import record_after
from domain.match.record import MatchRecord
from events.log.envelope import Entry
from events.log.loader import Loader, StoredCommits
from projections.stored.projection import StoredCommit

_MATCHES_REMEMBERED = 2000


class _Position(NamedTuple):
    history: StoredCommits
    record: MatchRecord
    hash: str


class CommitReader:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._positions = LRUCache[str, _Position](_MATCHES_REMEMBERED)

    def between(self, match_id: str, first: int, last: int) -> Iterator[StoredCommit]:
        """`first` must be the first seq of a commit."""
        history, record, entries = self._start(match_id, first)
        for entry, commit in history.decoded(takewhile(lambda entry: entry.version <= last, entries)):
            record = record_after(record, [commit], history)
            self._positions[match_id] = _Position(history, record, entry.head)
            yield StoredCommit(commit, record, commit.version == last)

    def _start(self, match_id: str, first: int) -> tuple[StoredCommits, MatchRecord, Iterator[Entry]]:
        known = self._positions.get(match_id)
        if known and known.record.version == first - 1:
            entries = known.history.following(first - 1, known.hash)
            if entries is not None:
                return known.history, known.record, entries
        loader = self._loader
        start = loader.blank(match_id) if first == 1 else loader.at(loader.load(match_id), first - 1)
        return start.history, start.record, start.history.entries(start.record.version + 1)

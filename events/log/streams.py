"""Reads a match's stream in Redis: one entry a command, with its last seq as the entry's id."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from events.log.envelope import Entry
from events.store import keys
from events.store.keys import Key
from events.store.store import Store

_LARGEST_PAGE = 2048


class MatchSecrets(Struct, frozen=True, omit_defaults=True):
    """What a match keeps outside its log. `words` are the names and texts that came with an import."""

    seed: str
    imported: bool = False
    words: dict[str, str] = {}
    signature: tuple[str, str] | None = None
    """The key and the signature that an import came with."""


class Log:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis

    def receipts_key(self, match_id: str) -> str:
        return self._store.match_key(match_id, keys.RECEIPTS)

    def secrets(self, match_id: str) -> MatchSecrets | None:
        stored = self._redis.get(self._store.match_key(match_id, keys.SECRETS))
        return stored and msgspec.json.decode(stored, type=MatchSecrets)

    def entry_with(self, match_id: str, seq: int) -> Entry | None:
        return next(self.forwards(match_id, seq, page=1), None)

    def forwards(self, match_id: str, seq: int = 1, page: int = 64, kind: Key = keys.LOG) -> Iterator[Entry]:
        """The entries from the one that holds `seq`. Pages start small, since most readers want few."""
        key = self._store.match_key(match_id, kind)
        while True:
            entries = _entries(self._redis.xrange(key, f"{seq}-0", "+", page))
            yield from entries
            if len(entries) < page:
                return
            seq, page = entries[-1].version + 1, min(page * 2, _LARGEST_PAGE)

    def backwards(self, match_id: str, version: int, page: int = 16) -> Iterator[Entry]:
        key = self._store.match_key(match_id, keys.LOG)
        while version > 0:
            entries = _entries(self._redis.xrevrange(key, f"{version}-0", "-", page))
            yield from entries
            if len(entries) < page:
                return
            version, page = entries[-1].first - 1, min(page * 2, _LARGEST_PAGE)

    def match_ids(self) -> Iterator[str]:
        """Every stored match, found from the logs themselves. One may come twice."""
        for key in self._redis.scan_iter(keys.LOG.pattern, count=1000, _type="stream"):
            yield key.rpartition(b":")[2].decode()

    def unfinished_ids(self) -> Iterator[str]:
        """The matches whose last event is not their end."""
        return (match_id for match_id, _ in self._unfinished())

    def idle_ids(self) -> Iterator[str]:
        """The unfinished matches that wait for no move and no dice: they are stalled, or not started."""
        return (match_id for match_id, last in self._unfinished() if last.endswith(b'"waits":{}}'))

    def _unfinished(self) -> Iterator[tuple[str, bytes]]:
        """Each with the body of its last event."""
        for match_id in sorted(set(self.match_ids())):
            entries = self._redis.xrevrange(self._store.match_key(match_id, keys.LOG), count=1)
            last = entries[0][1].get(b"events", b"").rpartition(b"\n")[2] if entries else b""
            if b'"type":"MatchFinished"' not in last:
                yield match_id, last


def _entries(page: list[tuple[bytes, dict[bytes, bytes]]]) -> list[Entry]:
    """An entry's id is its version, followed by "-0"."""
    return [
        Entry(int(id_[:-2]), fields[b"events"].split(b"\n"), fields[b"hashes"].decode().split(" "))
        for id_, fields in page
    ]

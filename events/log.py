"""A match's stream in Redis: one entry a command, with its last seq as the entry's id."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any

import msgspec
from msgspec import Struct

from events.due import DUE_KINDS, DueKind, due_key
from events.envelope import Entry
from events.live import channel
from events.store import Store

_APPEND = files(__package__).joinpath("append.lua").read_text()
_LARGEST_PAGE = 512


class Annex(Struct, frozen=True, omit_defaults=True):
    """What a match keeps beside its log. `words` are the names and texts that came with an import."""

    seed: str
    imported: bool = False
    words: dict[str, str] = {}


class Log:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis
        self._append = store.redis.register_script(_APPEND)

    def append(
        self,
        match_id: str,
        entries: Sequence[Entry],
        due: Mapping[DueKind, int],
        command_id: str,
        answer: bytes,
        annex: Annex | None = None,
    ) -> bytes | None:
        """The answer that is stored for the command, or None if another command got there first."""
        store, partition = self._store, self._store.partition_of(match_id)
        keys = [store.match_key(match_id, name) for name in ("log", "answers", "annex")]
        keys += [store.partition_key(partition, "feed"), *(due_key(store, partition, k) for k in DUE_KINDS)]
        new_annex = msgspec.json.encode(annex) if annex else b""
        arguments: list[object] = [
            match_id,
            entries[0].first - 1,
            command_id,
            answer,
            new_annex,
            channel(store),
        ]
        arguments += [due.get(kind, "") for kind in DUE_KINDS]
        for entry in entries:
            arguments += [entry.version, b"\n".join(entry.bodies), " ".join(entry.hashes)]
        outcome, stored = self._append(keys, arguments)
        return None if outcome == b"conflict" else bytes(stored)

    def answer_to(self, match_id: str, command_id: str) -> bytes | None:
        stored: bytes | None = self._redis.hget(self._store.match_key(match_id, "answers"), command_id)
        return stored

    def remember(self, match_id: str, command_id: str, answer: bytes) -> bytes:
        """The answer to a command that appends nothing: this one, unless it has one already."""
        self._redis.hsetnx(self._store.match_key(match_id, "answers"), command_id, answer)
        return self.answer_to(match_id, command_id) or answer

    def annex(self, match_id: str) -> Annex | None:
        stored = self._redis.get(self._store.match_key(match_id, "annex"))
        return stored and msgspec.json.decode(stored, type=Annex)

    def entry_with(self, match_id: str, seq: int) -> Entry | None:
        return next(self.forwards(match_id, seq, page=1), None)

    def forwards(self, match_id: str, seq: int = 1, page: int = 64) -> Iterator[Entry]:
        """The entries from the one that holds `seq`. Pages start small, since most readers want few."""
        key = self._store.match_key(match_id, "log")
        while True:
            entries = [_entry(*each) for each in self._redis.xrange(key, f"{seq}-0", "+", page)]
            yield from entries
            if len(entries) < page:
                return
            seq, page = entries[-1].version + 1, min(page * 2, _LARGEST_PAGE)

    def backwards(self, match_id: str, version: int, page: int = 8) -> Iterator[Entry]:
        key = self._store.match_key(match_id, "log")
        while version > 0:
            entries = [_entry(*each) for each in self._redis.xrevrange(key, f"{version}-0", "-", page)]
            yield from entries
            if len(entries) < page:
                return
            version, page = entries[-1].first - 1, min(page * 2, _LARGEST_PAGE)

    def match_ids(self) -> Iterator[str]:
        """Every stored match, found from the logs themselves. One may come twice."""
        for key in self._redis.scan_iter("ts:{*}:log:*", count=1000, _type="stream"):
            yield key.rpartition(b":")[2].decode()


def _entry(entry_id: bytes, fields: dict[bytes, Any]) -> Entry:
    version = int(entry_id.partition(b"-")[0])
    return Entry(version, fields[b"events"].split(b"\n"), fields[b"hashes"].decode().split())

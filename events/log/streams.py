"""A match's stream in Redis: one entry a command, with its last seq as the entry's id."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

import msgspec
from msgspec import Struct
from redis.exceptions import NoScriptError

from events.log.due import DUE_KINDS, DueKind, due_key
from events.log.envelope import Entry
from events.log.live import Published, channel
from events.store.store import Store

_APPEND = files(__package__).joinpath("append.lua").read_text()
_LARGEST_PAGE = 2048


class MatchSecrets(Struct, frozen=True, omit_defaults=True):
    """What a match keeps beside its log. `words` are the names and texts that came with an import."""

    seed: str
    imported: bool = False
    words: dict[str, str] = {}


class Append(Struct, frozen=True):
    """Entries that follow the hash `previous`, and all that is stored with them."""

    match_id: str
    previous: str
    entries: Sequence[Entry]
    due: Mapping[DueKind, int]
    command_id: str
    answer: bytes
    secrets: MatchSecrets | None = None

    @property
    def news(self) -> Published:
        entry = self.entries[0] if len(self.entries) == 1 else None
        return Published(self.match_id, self.previous, entry, rolling="chance" in self.due)


class Log:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis
        self._append = store.redis.register_script(_APPEND)
        self._channel = channel(store)

    def append(self, append: Append) -> bytes | bool:
        """True if it is stored now, False if another command got there first, or a repeat's first answer."""
        keys, arguments = self._script_input(append)
        try:
            outcome = self._store.batcher.call("EVALSHA", self._append.sha, len(keys), *keys, *arguments)
        except NoScriptError:
            outcome = self._append(keys, arguments)
        return outcome if isinstance(outcome, bytes) else bool(outcome)

    def append_each(self, appends: Sequence[Append]) -> list[bool]:
        """In one trip. Says which are stored now, and not what stopped the others."""
        batch = self._redis.pipeline(transaction=False)
        for keys, arguments in map(self._script_input, appends):
            batch.evalsha(self._append.sha, len(keys), *keys, *arguments)
        return [outcome == 1 for outcome in batch.execute(raise_on_error=False)]

    def _script_input(self, append: Append) -> tuple[list[str], list[object]]:
        store, match_id = self._store, append.match_id
        partition = store.partition_of(match_id)
        keys = [store.match_key(match_id, name) for name in ("log", "answers", "annex")]
        keys += [store.partition_key(partition, "feed"), *(due_key(store, partition, k) for k in DUE_KINDS)]
        secrets = msgspec.json.encode(append.secrets) if append.secrets else b""
        arguments: list[object] = [match_id, append.previous, append.command_id, append.answer, secrets]
        arguments += [self._channel, append.news.encode(), *(append.due.get(kind, "") for kind in DUE_KINDS)]
        for entry in append.entries:
            arguments += [entry.version, b"\n".join(entry.bodies), " ".join(entry.hashes)]
        return keys, arguments

    def confirm(self, match_id: str, command_id: str, answer: bytes) -> None:
        self._store.replicas.confirm(self._store.match_key(match_id, "answers"), command_id, answer)

    def answer_to(self, match_id: str, command_id: str) -> bytes | None:
        stored: bytes | None = self._redis.hget(self._store.match_key(match_id, "answers"), command_id)
        return stored

    def remember(self, match_id: str, command_id: str, answer: bytes) -> bytes:
        """The answer to a command that appends nothing: this one, unless it has one already."""
        self._redis.hsetnx(self._store.match_key(match_id, "answers"), command_id, answer)
        return self.answer_to(match_id, command_id) or answer

    def secrets(self, match_id: str) -> MatchSecrets | None:
        stored = self._redis.get(self._store.match_key(match_id, "annex"))
        return stored and msgspec.json.decode(stored, type=MatchSecrets)

    def entry_with(self, match_id: str, seq: int) -> Entry | None:
        return next(self.forwards(match_id, seq, page=1), None)

    def forwards(self, match_id: str, seq: int = 1, page: int = 64) -> Iterator[Entry]:
        """The entries from the one that holds `seq`. Pages start small, since most readers want few."""
        key = self._store.match_key(match_id, "log")
        while True:
            entries = _entries(self._redis.xrange(key, f"{seq}-0", "+", page))
            yield from entries
            if len(entries) < page:
                return
            seq, page = entries[-1].version + 1, min(page * 2, _LARGEST_PAGE)

    def backwards(self, match_id: str, version: int, page: int = 16) -> Iterator[Entry]:
        key = self._store.match_key(match_id, "log")
        while version > 0:
            entries = _entries(self._redis.xrevrange(key, f"{version}-0", "-", page))
            yield from entries
            if len(entries) < page:
                return
            version, page = entries[-1].first - 1, min(page * 2, _LARGEST_PAGE)

    def match_ids(self) -> Iterator[str]:
        """Every stored match, found from the logs themselves. One may come twice."""
        for key in self._redis.scan_iter("ts:{*}:log:*", count=1000, _type="stream"):
            yield key.rpartition(b":")[2].decode()


def _entries(page: list[tuple[bytes, dict[bytes, bytes]]]) -> list[Entry]:
    """An id is its entry's version, and "-0"."""
    return [
        Entry(int(id_[:-2]), fields[b"events"].split(b"\n"), fields[b"hashes"].decode().split(" "))
        for id_, fields in page
    ]

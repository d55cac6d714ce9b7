"""The one write to a log, and the receipts stored with it. Only the writer uses this."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

import msgspec
from msgspec import Struct
from redis.exceptions import NoScriptError

from events.log.due import DUE_KINDS, DueKind
from events.log.envelope import Entry
from events.log.live import Published, channel
from events.log.streams import MatchSecrets
from events.store import keys
from events.store.store import Store

_APPEND = files(__package__).joinpath("append.lua").read_text()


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
    def published(self) -> Published:
        entry = self.entries[0] if len(self.entries) == 1 else None
        return Published(self.match_id, self.previous, entry, rolling="chance" in self.due)


class Appender:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis
        self._append = store.redis.register_script(_APPEND)
        self._channel = channel(store)

    def append(self, append: Append) -> bytes | bool:
        """True if it is stored now, False if another command got there first, or a repeat's first answer."""
        names, arguments = self._script_input(append)
        try:
            outcome = self._store.batcher.call("EVALSHA", self._append.sha, len(names), *names, *arguments)
        except NoScriptError:
            outcome = self._append(names, arguments)
        return outcome if isinstance(outcome, bytes) else bool(outcome)

    def append_each(self, appends: Sequence[Append]) -> list[bool]:
        """In one round trip. Says which are stored now."""
        batch = self._redis.pipeline(transaction=False)
        for names, arguments in map(self._script_input, appends):
            batch.evalsha(self._append.sha, len(names), *names, *arguments)
        # One that failed is tried alone, which loads the script if Redis lacks it, or else raises the error.
        return [
            self.append(append) is True if isinstance(outcome, Exception) else outcome == 1
            for append, outcome in zip(appends, batch.execute(raise_on_error=False), strict=True)
        ]

    def _script_input(self, append: Append) -> tuple[list[str], list[object]]:
        match_id, partition = append.match_id, self._store.partition_of(append.match_id)
        names = [key(partition, match_id) for key in (keys.LOG, keys.RECEIPTS, keys.SECRETS)]
        names += [keys.FEED(partition), *(keys.DUE(partition, kind) for kind in DUE_KINDS)]
        secrets = msgspec.json.encode(append.secrets) if append.secrets else b""
        arguments: list[object] = [match_id, append.previous, append.command_id, append.answer, secrets]
        arguments += [self._channel, append.published.encode()]
        arguments += [append.due.get(kind, "") for kind in DUE_KINDS]
        for entry in append.entries:
            arguments += [entry.version, b"\n".join(entry.bodies), " ".join(entry.hashes)]
        return names, arguments

    def confirm(self, match_id: str, command_id: str, answer: bytes) -> None:
        self._store.replicas.confirm(self._store.match_key(match_id, keys.RECEIPTS), command_id, answer)

    def answer_to(self, match_id: str, command_id: str) -> bytes | None:
        stored: bytes | None = self._redis.hget(self._store.match_key(match_id, keys.RECEIPTS), command_id)
        return stored

    def remember(self, match_id: str, command_id: str, answer: bytes) -> bytes:
        """Stores the answer to a command that appends nothing. Returns the first one, if this is a repeat."""
        self._redis.hsetnx(self._store.match_key(match_id, keys.RECEIPTS), command_id, answer)
        return self.answer_to(match_id, command_id) or answer

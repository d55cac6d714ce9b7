"""Finished matches that have left Redis.

Such a match keeps only its receipts' hash there, which names its file. Chat and rematches can still be added.
They go to Redis as ever, so each of those reads as the file's part followed by Redis's.
"""

import threading
import time
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from domain.contract.refusal import Refusal
from events.store.archive.format import ArchivedMatch, decode
from events.store.archive.place import Place
from events.store.text import text_of

FILE_FIELD, LINES_FIELD = "file", "lines"
"""Among the receipts: the file's name, and how many lines of chat it holds."""

_CACHED_BYTES = 32 * 2**20
_TRUSTED_SECONDS = 1
_READ = f"""#!lua flags=no-writes
return {{redis.call('HGET', KEYS[1], '{FILE_FIELD}'), redis.call(ARGV[1], KEYS[2], unpack(ARGV, 2))}}
"""


class FileDamaged(Refusal):
    code = "match_damaged"

    def __init__(self) -> None:
        super().__init__("This match's file in the server's archive is missing or damaged.")


@dataclass
class _Opened:
    name: bytes
    match: ArchivedMatch
    checked: float = 0

    @property
    def size(self) -> int:
        """Doubled, for Python's own overhead and for the snapshots that readers add."""
        return min(_CACHED_BYTES, 2 * sum(len(each.events) + len(each.hashes) for each in self.match.log))


class Archive:
    def __init__(self, redis: Any) -> None:
        self.place = Place(redis)
        self._read = redis.register_script(_READ)
        self._opened: LRUCache[str, _Opened] = LRUCache(_CACHED_BYTES, lambda each: each.size)
        self._lock = threading.Lock()

    def read(self, receipts: str, command: str, key: str, *more: object) -> tuple[ArchivedMatch | None, Any]:
        """A match's file if it has one, and Redis's raw reply to a command, both as of one moment."""
        match_id, missing = receipts.rpartition(":")[2], None
        while True:
            name, reply = self._read([receipts, key], [command, *more])
            if name is None:
                with self._lock:
                    self._opened.pop(match_id, None)
                return None, reply
            if name == missing:
                raise FileDamaged
            if found := self._open(match_id, name):
                return found, reply
            # A newer file may have just replaced it.
            missing = name

    def if_open(self, match_id: str, just_checked: bool = False) -> ArchivedMatch | None:
        """Without asking Redis. Its log and its secrets never change, but the operator can remove it."""
        with self._lock:
            opened = self._opened.get(match_id)
        is_stale = opened and just_checked and time.monotonic() > opened.checked + _TRUSTED_SECONDS
        return opened.match if opened and not is_stale else None

    def _open(self, match_id: str, name: bytes) -> ArchivedMatch | None:
        with self._lock:
            opened = self._opened.get(match_id)
        if opened is None or opened.name != name:
            if (match := decode(self.place.read(match_id, text_of(name)) or b"", match_id)) is None:
                return None
            with self._lock:
                opened = self._opened[match_id] = _Opened(name, match)
        opened.checked = time.monotonic()
        return opened.match

"""Saved positions, so that a long match loads as fast as a short one. They are only a cache."""

import hashlib
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from redis import RedisError

import domain
from domain.codec import pack, unpack
from domain.match.match import Match
from domain.match.record import MatchRecord
from events.log.streams import Log
from events.store import keys
from events.store.room import MOST_USED
from events.store.store import Store

_KEPT_SECONDS = 30 * 24 * 3600
_BATCH_SIZE = 50


class _Snapshot(Struct, array_like=True):
    hash: str
    record: MatchRecord
    state: bytes


@cache
def code_fingerprint(game_folder: Path | None) -> str:
    """Changes with any code, or standard content, that could fold the same events into another state."""
    own = (
        [*game_folder.rglob("*.py"), *filter(Path.is_file, game_folder.glob("content/*"))]
        if game_folder
        else []
    )
    return hashlib.sha256(_engine_digest() + _joined(own)).hexdigest()[:12]


@cache
def _engine_digest() -> bytes:
    engine = Path(domain.__file__).parent
    rooms = (room for room in engine.iterdir() if room.is_dir() and room.name != "games")
    sources = [*engine.glob("*.py"), *(path for room in rooms for path in room.rglob("*.py"))]
    return hashlib.sha256(_joined(sources)).digest()


def _joined(sources: list[Path]) -> bytes:
    return b"\0".join(path.read_bytes() for path in sorted(sources))


class Snapshots:
    def __init__(self, store: Store, log: Log) -> None:
        self._store = store
        self._log = log

    def batch(self) -> "Batch":
        return Batch(self._store)

    def last_of(self, match: Match) -> dict[str, dict[int, bytes]]:
        """For the match's file in the archive."""
        return {_key(match): dict(self._last(match, None))}

    def _last(self, match: Match, up_to: int | None) -> list[tuple[int, bytes]]:
        if archived := self._store.archive.if_open(match.record.id):
            saved = archived.snapshots.get(_key(match), {}).copy()
            return sorted(each for each in saved.items() if each[0] <= (up_to or each[0]))[-1:]
        found = self._store.redis.zrevrangebyscore(_key(match), up_to or "+inf", 0, 0, 1, withscores=True)
        return [(int(version), packed) for packed, version in found]

    def latest(self, blank: Match, up_to: int | None = None) -> tuple[Match, str] | None:
        """The match and its hash at the last snapshot up to a version, if that agrees with the log."""
        for _, packed in self._last(blank, up_to):
            if packed != _with_checksum(packed[:-4]):
                return None
            try:
                snapshot = unpack(packed[:-4], _Snapshot)
                state = None if blank.missing else unpack(snapshot.state, blank.game.state_type)
            except msgspec.DecodeError:
                return None
            if self._log.hash_at(blank.record.id, snapshot.record.version) == snapshot.hash:
                return Match(snapshot.record, blank.installed, state, blank.seed), snapshot.hash
        return None


class Batch:
    """Saves many snapshots in one round trip, since a long replay makes hundreds."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsent: list[tuple[str, int, bytes]] = []

    def add(self, match: Match, head: str) -> None:
        if match.state is not None or match.missing:
            packed = _with_checksum(pack(_Snapshot(head, match.record, pack(match.state))))
            # Reading an archived match must not bring it back into Redis's memory.
            if archived := self._store.archive.if_open(match.record.id):
                archived.snapshots.setdefault(_key(match), {})[match.record.version] = packed
            elif self._store.room.used < MOST_USED["more"]:
                self._unsent.append((_key(match), match.record.version, packed))
        if len(self._unsent) >= _BATCH_SIZE:
            self.send()

    def send(self) -> None:
        if not self._unsent:
            return
        commands: list[tuple[object, ...]] = []
        for key, version, packed in self._unsent:
            commands += [("ZREMRANGEBYSCORE", key, version, version), ("ZADD", key, version, packed)]
        commands.append(("EXPIRE", key, _KEPT_SECONDS))
        self._unsent = []
        # A full Redis, or a replica, refuses snapshots, and reading the match must still work.
        with suppress(RedisError):
            self._store.batcher.send(commands)

    close = send


def _with_checksum(packed: bytes) -> bytes:
    return packed + zlib.crc32(packed).to_bytes(4)


def _key(match: Match) -> str:
    return keys.SNAPSHOTS(match.record.id, code_fingerprint(None if match.missing else match.game.folder))

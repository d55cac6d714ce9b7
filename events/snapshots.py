"""Saved positions, so that a long match loads as fast as a short one. They are only a cache."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

import domain
from domain.codec import pack, unpack
from domain.game import AnyGame
from domain.match.ledger import Ledger
from domain.match.match import Match
from events.log import Log
from events.store import CACHE_PREFIX, Store

_KEPT_SECONDS = 30 * 24 * 3600


class _Snapshot(Struct, array_like=True):
    hash: str
    ledger: Ledger
    state: bytes


@cache
def code_fingerprint(game: type[AnyGame]) -> str:
    """Changes with any code that could fold the same events into another state."""
    engine = Path(domain.__file__).parent
    sources = {*engine.glob("*.py"), *engine.glob("match/*.py"), *game.folder.rglob("*.py")}
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:12]


class Snapshots:
    def __init__(self, store: Store, log: Log) -> None:
        self._redis = store.redis
        self._log = log

    def save(self, match: Match, head: str) -> None:
        key, version = self._key(match), match.ledger.version
        batch = self._redis.pipeline(transaction=False)
        batch.zremrangebyscore(key, version, version)
        batch.zadd(key, {pack(_Snapshot(head, match.ledger, pack(match.state))): version})
        batch.expire(key, _KEPT_SECONDS)
        batch.execute()

    def latest(self, like: Match, up_to: int | None = None) -> tuple[Match, str] | None:
        """The match and its hash at the last snapshot up to a version, if that agrees with the log."""
        for packed in self._redis.zrevrangebyscore(self._key(like), up_to or "+inf", 0, 0, 1):
            try:
                snapshot = unpack(packed, _Snapshot)
                state = unpack(snapshot.state, like.game.state_type)
            except msgspec.DecodeError:
                return None
            entry = self._log.entry_with(like.ledger.id, snapshot.ledger.version)
            if entry and entry.head == snapshot.hash:
                return Match(snapshot.ledger, like.game, state, like.seed), snapshot.hash
        return None

    def _key(self, match: Match) -> str:
        game: type[AnyGame] = type(match.game)
        return f"{CACHE_PREFIX}snapshots:{match.ledger.id}:{code_fingerprint(game)}"

"""Reads a store that is in use, without stopping it, into pieces that fit together.

Each match, and each player, is read in one instant. Whatever refers to something is read before it, and
is always stored after it. So a group finds its matches, and a match its pack, its players and their texts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from events.people.accounts import login_key
from events.people.players import player_key, token_key
from events.store import clock
from events.store.backup.file import BackupHeader, Piece
from events.store.backup.keys import OF_A_MATCH, OF_A_PLAYER, OURS, Progress, can_be_made_again
from events.store.connection import primaries
from events.store.store import STORE_KEY, UnusableStore, check_not_restoring

# A stream only grows, so its last id stands for it, and the rest is read at leisure.
_READ = """#!lua flags=no-writes
local readers = {
  none = function(key) return {} end,
  string = function(key) return {redis.call('GET', key)} end,
  hash = function(key) return redis.call('HGETALL', key) end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  set = function(key) return redis.call('SMEMBERS', key) end,
  zset = function(key) return redis.call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
  stream = function(key) return {(redis.call('XREVRANGE', key, '+', '-', 'COUNT', 1)[1] or {})[1]} end,
}
local found = {}
for i, key in ipairs(KEYS) do
  local kind = redis.call('TYPE', key).ok
  found[i] = {kind, redis.call('PEXPIRETIME', key), readers[kind](key)}
end
return found
"""
_ENTRIES_A_PIECE = 500
# These are read even if the scan did not see them, since they may have been made since.
_MATCH_PARTS = {"log", "answers", "annex", "chat", "chat-answers"}
_PLAYER_PARTS = {"profile", "tokens"}
_GROUPS = ("ts:groups-of:", "ts:group:")
_INDEXES = (login_key(""), token_key(""))


class Backup:
    def __init__(self, redis: Any, progress: Progress) -> None:
        check_not_restoring(redis)
        store_format = redis.hget(STORE_KEY, "format")
        if store_format is None:
            raise UnusableStore("This Redis holds no Turnstream data.")
        self.header = BackupHeader(clock.iso(clock.now()), int(store_format))
        self.matches = self.players = 0
        self._redis = redis
        self._progress = progress
        self._read_at_once = redis.register_script(_READ)

    def __iter__(self) -> Iterator[Piece]:
        servers = self._servers()
        for prefix in _GROUPS:
            for key in self._scan(f"{prefix}*"):
                yield from self._read([key])
        yield from self._matches()
        yield from self._players()
        # In order of name, so that no notice is marked as added and then missed in the outbox.
        for key in self._progress(sorted(filter(_is_left, self._scan(f"{OURS}*"))), "other keys"):
            yield from self._read([key])
        # A scan that goes on at another server, or a restarted one, skips keys without a word.
        if self._servers() != servers:
            raise UnusableStore("Redis restarted, or its cluster changed, during the backup. Try again.")

    def _matches(self) -> Iterator[Piece]:
        found = self._by_owner("ts:{*", OF_A_MATCH)
        for match_id in self._progress(list(found), "matches"):
            seen = found.pop(match_id)
            tag = next(iter(seen)).partition("}")[0]
            self.matches += 1
            yield from self._read(sorted(seen | {f"{tag}}}:{part}:{match_id}" for part in _MATCH_PARTS}))

    def _players(self) -> Iterator[Piece]:
        """Logins and tokens are written from each player's own record, so that the two always agree."""
        found = self._by_owner("ts:player:*", OF_A_PLAYER)
        for player in self._progress(list(found), "players"):
            keys = found.pop(player) | {player_key(player, part) for part in _PLAYER_PARTS}
            pieces = {piece.key.decode(): piece for piece in self._read(sorted(keys))}
            yield from pieces.values()
            profile, tokens = (
                _fields(pieces.get(player_key(player, part))) for part in ("profile", "tokens")
            )
            self.players += "name" in profile
            indexes = [token_key(hashed) for hashed in tokens]
            indexes += [login_key(profile["login"])] if profile.get("login") else []
            yield from (Piece(key.encode(), "string", [[player.encode()]]) for key in indexes)

    def _read(self, keys: Sequence[str]) -> Iterator[Piece]:
        for key, (kind, expiry, flat) in zip(keys, self._read_at_once(keys), strict=True):
            expires = expiry if expiry > 0 else None
            if flat and kind == b"stream":
                for rows in self._entries(key, last=flat[0]):
                    yield Piece(key.encode(), "stream", rows, expires)
            elif flat:
                yield Piece(key.encode(), kind.decode(), _rows(kind, flat), expires)

    def _entries(self, key: str, last: bytes) -> Iterator[list[list[bytes]]]:
        reached = b"0"
        while reached != last:
            page = self._redis.xrange(key, b"(" + reached, last, _ENTRIES_A_PIECE)
            if not page:
                raise UnusableStore(f"The stream {key} lost entries during the backup. Try again.")
            yield [[entry_id, *chain.from_iterable(fields.items())] for entry_id, fields in page]
            reached = page[-1][0]

    def _by_owner(self, pattern: str, shape: re.Pattern[str]) -> dict[str, set[str]]:
        keys = defaultdict(set)
        for found in filter(None, map(shape.fullmatch, self._scan(pattern))):
            keys[found["whose"]].add(found[0])
        return keys

    def _scan(self, pattern: str) -> set[str]:
        keys = (key.decode() for key in self._redis.scan_iter(pattern, count=1000))
        return {key for key in keys if not can_be_made_again(key)}

    def _servers(self) -> set[object]:
        return {
            (node.info("server").get("run_id"), node.info("replication").get("role"))
            for node in primaries(self._redis)
        }


def _is_left(key: str) -> bool:
    return not (key.startswith(_GROUPS + _INDEXES) or OF_A_MATCH.fullmatch(key) or OF_A_PLAYER.fullmatch(key))


def _rows(kind: bytes, flat: list[bytes]) -> list[list[bytes]]:
    if kind == b"hash":
        return [flat[at : at + 2] for at in range(0, len(flat), 2)]
    if kind == b"zset":
        return [[flat[at + 1], flat[at]] for at in range(0, len(flat), 2)]
    return [[value] for value in flat]


def _fields(piece: Piece | None) -> dict[str, str]:
    return {name.decode(): value.decode() for name, value in piece.rows} if piece else {}

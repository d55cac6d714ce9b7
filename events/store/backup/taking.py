"""Takes a consistent backup of a store that is in use.

Each group, match and player is read atomically. Groups are read first, then matches, then players and packs.
That is the reverse of the order in which they are made, so whatever a key refers to is in the backup too.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from msgspec.structs import replace

from events.store import clock, keys
from events.store.archive import FILE_FIELD
from events.store.archive.place import Place
from events.store.backup.file import ArchivedFile, BackupHeader, Piece, Record
from events.store.connection import is_cluster, primaries
from events.store.format import UnusableStore, check_not_restoring
from events.store.identity import check_whole, copy_id
from events.store.text import text_of

# A stream only grows, so the script notes just its last id. The entries up to that are read afterwards.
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
_GROUPS = (keys.GROUPS_OF_PLAYER, keys.OLD_GROUP)
_OF_A_GROUP = (keys.GROUP_LOG, keys.GROUP_RECEIPTS)
_POINTERS = (keys.LOGIN, keys.TOKEN, keys.ADDRESS)
_READ_WITH_THEIR_OWNER = re.compile(
    "|".join(key.regex for key in (*_GROUPS, *_OF_A_GROUP, *keys.OF_A_MATCH, *keys.OF_A_PLAYER, *_POINTERS))
)

Progress = Callable[[Sequence[str], str], Iterable[str]]
"""Iterates over things with a progress bar. Its second argument says what they are."""


class Backup:
    def __init__(self, redis: Any, progress: Progress) -> None:
        check_not_restoring(redis)
        check_whole(redis)
        store_format = redis.hget(keys.STORE(), "format")
        if store_format is None:
            raise UnusableStore("This Redis holds no Turnstream data.")
        self.header = BackupHeader(clock.iso(clock.now()), int(store_format), copy=copy_id(redis))
        self.matches = self.players = 0
        self._redis = redis
        self._progress = progress
        self._archive = Place(redis)
        self._read_at_once = redis.register_script(_READ)

    def __iter__(self) -> Iterator[Record]:
        servers = self._servers()
        for kind in _GROUPS:
            for key in self._scan(kind.pattern):
                yield from self._read([key])
        for log in self._scan(keys.GROUP_LOG.pattern):
            yield from self._read([key(*re.findall(keys.GROUP_LOG.regex, log)[0]) for key in _OF_A_GROUP])
        yield from self._matches()
        yield from self._players()
        others = (key for key in self._scan(f"{keys.PREFIX}*") if not _READ_WITH_THEIR_OWNER.fullmatch(key))
        # Sorted, so that a notice's "added" mark is read before the outbox that holds it.
        for key in self._progress(sorted(others), "other keys"):
            yield from map(_without_archive_folder, self._read([key]))
        # A scan silently skips keys if the server restarts or changes under it.
        if self._servers() != servers:
            raise UnusableStore("Redis restarted, or its cluster changed, during the backup. Try again.")
        check_whole(self._redis)
        if self.header.copy not in (None, copy_id(self._redis)):
            raise UnusableStore("Redis was emptied or restored during the backup.")

    def _matches(self) -> Iterator[Record]:
        # A match that has lost its log is backed up too, so that a restore knows of the damage.
        logs = {
            keys.LOG(*re.findall(kind.regex, key)[0])
            for kind in (keys.LOG, keys.SECRETS, keys.RECEIPTS)
            for key in self._scan(kind.pattern)
        }
        for log in self._progress(sorted(logs), "matches"):
            self.matches += 1
            yield from self._match(*re.findall(keys.LOG.regex, log)[0])

    def _match(self, partition: str, match_id: str) -> list[Record]:
        """It is read again if it is archived meanwhile."""
        receipts = keys.RECEIPTS(partition, match_id)
        while True:
            before = self._redis.hget(_bytes(receipts), FILE_FIELD)
            records, lost = list[Record](), None
            try:
                records += self._read([key(partition, match_id) for key in keys.OF_A_MATCH])
            except UnusableStore as error:
                lost = error
            # A file that is missing is named as damage, by the check that every backup makes.
            if before and (data := self._archive.read(match_id, text_of(before))):
                records.append(ArchivedFile(match_id, text_of(before), data))
            if self._redis.hget(_bytes(receipts), FILE_FIELD) == before:
                if lost:
                    raise lost
                return records

    def _players(self) -> Iterator[Piece]:
        """Pointers are written from each player's own record, so that the two always agree."""
        for key in self._progress(sorted(self._scan(keys.PROFILE.pattern)), "players"):
            player = re.findall(keys.PROFILE.regex, key)[0]
            read = self._read([part(player) for part in keys.OF_A_PLAYER])
            pieces = {_name(piece.key): piece for piece in read}
            yield from pieces.values()
            profile, tokens = _fields(pieces.get(key)), _fields(pieces.get(keys.TOKENS(player)))
            self.players += "name" in profile
            indexes = [keys.TOKEN(hashed) for hashed in tokens]
            indexes += [keys.LOGIN(profile["login"])] if profile.get("login") else []
            yield from (Piece(index.encode(), "string", [[_bytes(player)]]) for index in indexes)
            if address := profile.get("confirmed_email"):
                yield Piece(keys.of_address(address).encode(), "set", [[_bytes(player)]])

    def _read(self, names: Sequence[str]) -> Iterator[Piece]:
        stored = list(map(_bytes, names))
        for key, (kind, expiry, flat) in zip(stored, self._read_at_once(stored), strict=True):
            expires = expiry if expiry > 0 else None
            if flat and kind == b"stream":
                for rows in self._entries(key, last=flat[0]):
                    yield Piece(key, "stream", rows, expires)
            elif flat:
                yield Piece(key, kind.decode(), _rows(kind, flat), expires)

    def _entries(self, key: bytes, last: bytes) -> Iterator[list[list[bytes]]]:
        reached = b"0"
        while reached != last:
            page = self._redis.xrange(key, b"(" + reached, last, _ENTRIES_A_PIECE)
            if not page:
                raise UnusableStore(f"The stream {text_of(key)} lost entries during the backup. Try again.")
            yield [[entry_id, *chain.from_iterable(fields.items())] for entry_id, fields in page]
            reached = page[-1][0]

    def _scan(self, pattern: str) -> set[str]:
        found = map(_name, self._redis.scan_iter(pattern, count=1000))
        return {key for key in found if not keys.can_be_made_again(key)}

    def _servers(self) -> set[object]:
        return {
            (node.info("server").get("run_id"), node.info("replication").get("role"), self._slots(node))
            for node in primaries(self._redis)
        }

    def _slots(self, node: Any) -> bytes:
        """A scan may miss a key that moves between nodes."""
        if not is_cluster(self._redis):
            return b""
        lines = node.execute_command("CLUSTER", "NODES").splitlines()
        slots = b" ".join(next(line for line in lines if b"myself" in line).split()[8:])
        if b"[" in slots:
            raise UnusableStore("The cluster is moving slots. Try again when it has finished.")
        return slots


def _without_archive_folder(piece: Piece) -> Piece:
    """A restored store gets a folder of its own, or it would delete files that this one needs."""
    is_store = piece.key == keys.STORE().encode()
    return replace(piece, rows=[row for row in piece.rows if row[0] != b"archive"]) if is_store else piece


def _name(key: bytes) -> str:
    """A key whose name is damaged is backed up under those same bytes."""
    return key.decode(errors="surrogateescape")


def _bytes(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


def _rows(kind: bytes, flat: list[bytes]) -> list[list[bytes]]:
    if kind == b"hash":
        return [flat[at : at + 2] for at in range(0, len(flat), 2)]
    if kind == b"zset":
        return [[flat[at + 1], flat[at]] for at in range(0, len(flat), 2)]
    return [[value] for value in flat]


def _fields(piece: Piece | None) -> dict[str, str]:
    return {text_of(name): text_of(value) for name, value in piece.rows} if piece else {}

"""Reads a match's stream, from Redis or the archive: one entry a command, whose id is its last seq.

Redis's file has no checksums, so each entry is checked before it is handed out: against its own checksum
if it has one, or else against the hash chain. The first of each read is chained, which checks the seed.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import msgspec
from msgspec import Struct

from events.log import listing
from events.log.chain import GENESIS, checksum, link
from events.log.damage import SetAside
from events.log.envelope import Entry
from events.store import keys
from events.store.archive import FileDamaged
from events.store.archive.format import ArchivedMatch
from events.store.connection import is_cluster
from events.store.keys import Key
from events.store.store import Store
from events.store.text import text_of

_LARGEST_PAGE = 2048
ANY_VERSION = 2**53
END_FIELDS = {keys.LOG: "end of log", keys.REMATCHES: "end of rematches", keys.GROUP_LOG: "end of log"}
"""Among a match's receipts, the version and the hash that each of its logs has reached."""


Row = Sequence[Any]
"""An entry as it is stored: its version, events, hashes and any checksum."""


class GroupTable(Struct, frozen=True, array_like=True):
    """Where in a class or a tournament a match is played. Rounds and tables count from 1."""

    group: str
    round: int
    number: int


class MatchSecrets(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a match keeps outside its log. `words` are the names and texts that came with an import."""

    seed: str
    imported: bool = False
    words: dict[str, str] = {}
    signature: tuple[str, str] | None = None
    """The key and the signature that an import came with."""
    private: bool = False
    """The match is private though its log does not say so, as is a class's of store format 1."""
    readers: tuple[str, ...] = ()
    """The players for whom a private match was imported."""
    table: GroupTable | None = None


def end_write(receipts: str, version: int, head: str, kind: Key = keys.LOG) -> tuple[object, ...]:
    """Goes with each append. A chain that has lost its last entries is still a sound chain."""
    return "HSET", receipts, END_FIELDS[kind], f"{version} {head}"


def archived_field(kind: Key, match_id: str) -> str:
    """Where among its receipts the append script looks for the end of an archived log's last hash."""
    return kind(0, match_id).partition("}:")[2]


class Log:
    def __init__(self, store: Store, records_damage: bool = True) -> None:
        self._store = store
        self._redis = store.redis
        self._archive = store.archive
        self.set_aside = SetAside(store, records_damage)

    def receipts_key(self, match_id: str) -> str:
        return self._store.match_key(match_id, keys.RECEIPTS)

    def check_end(self, match_id: str, kind: Key = keys.LOG) -> None:
        """Raises Damaged if the log stops short of where it has been."""
        # Read before the log, which only grows.
        receipts = keys.GROUP_RECEIPTS if kind == keys.GROUP_LOG else keys.RECEIPTS
        stored = self._redis.hget(self._store.match_key(match_id, receipts), END_FIELDS[kind]) or b""
        version, _, head = stored.partition(b" ")
        if version.isdigit():
            last = next(self._stored_backwards(match_id, ANY_VERSION, 1, kind), None)
            reached, its_head = last[0] if last else 0, _head(last)
            # If the hash agrees, it is the noted version that is damaged.
            if reached < int(version) and its_head != text_of(head):
                raise self.set_aside.add(match_id, f"event {reached + 1}")

    def secrets(self, match_id: str) -> MatchSecrets | None:
        archived, stored = self._archive.if_open(match_id, just_checked=True), None
        if not (archived and archived.secrets):
            archived, stored = self._with_file(match_id, "GET", self._store.match_key(match_id, keys.SECRETS))
        if (stored := archived.secrets if archived and archived.secrets else stored) is None:
            return None
        try:
            found = msgspec.json.decode(stored, type=MatchSecrets)
            bytes.fromhex(found.seed)
        except (msgspec.DecodeError, ValueError):
            raise self.set_aside.add(match_id, "its seed") from None
        return found

    def seed(self, match_id: str, kind: Key = keys.LOG) -> bytes:
        """What salts the log's hashes. Empty if it is lost, and then no hash agrees."""
        if kind == keys.REMATCHES:
            return self._store.sign("rematches", match_id)
        if kind == keys.GROUP_LOG:
            return self._store.sign("group log", match_id)
        secrets = self.secrets(match_id)
        return bytes.fromhex(secrets.seed if secrets else "")

    def replace_secrets(self, match_id: str, secrets: MatchSecrets) -> None:
        self._redis.set(self._store.match_key(match_id, keys.SECRETS), msgspec.json.encode(secrets), xx=True)

    def entry_with(self, match_id: str, seq: int) -> Entry | None:
        return next(self.forwards(match_id, seq, page=1), None)

    def hash_at(self, match_id: str, version: int, kind: Key = keys.LOG) -> str:
        """The stored hash of the last entry up to this version."""
        return _head(next(self._stored_backwards(match_id, version, 1, kind), None))

    def forwards(
        self,
        match_id: str,
        seq: int = 1,
        page: int = 64,
        kind: Key = keys.LOG,
        seed: bytes | None = None,
        by_chain: bool = False,
    ) -> Iterator[Entry]:
        """The entries from the one that holds `seq`. Pages start small, since most readers want few.

        `by_chain` works out every hash, and trusts no checksum.
        """
        rows = self._stored_forwards(match_id, seq, page, kind)
        if by_chain:
            rows = (row[:3] for row in rows)
        if (first := next(rows, None)) is None:
            return iter(())
        previous = self.hash_at(match_id, seq - 1, kind)
        return self._checked(match_id, chain([first], rows), previous, seed or self.seed(match_id, kind))

    def following(self, match_id: str, version: int, head: str, seed: bytes) -> Iterator[Entry] | None:
        """The entries after a known one. None if the log no longer holds that one, as after a restore."""
        rows = self._stored_forwards(match_id, version, 64, keys.LOG)
        known = next(rows, None)
        return self._checked(match_id, rows, head, seed) if known and _head(known) == head else None

    def backwards(
        self, match_id: str, version: int, page: int = 16, seed: bytes | None = None
    ) -> Iterator[Entry]:
        seed = seed or self.seed(match_id)
        rows = self._stored_backwards(match_id, version, page + 1, keys.LOG)
        for row, before in pairwise(chain(rows, [None])):
            assert row is not None
            yield from self._checked(match_id, [row], _head(before), seed)

    def check(self, match_id: str) -> None:
        """Reads all of it, and works out every hash. Raises Damaged."""
        if self.entry_with(match_id, 1) is None:
            raise self.set_aside.add(match_id, "event 1")
        for kind in (keys.LOG, keys.REMATCHES):
            self.check_end(match_id, kind)
            deque(self.forwards(match_id, page=512, kind=kind, by_chain=True), maxlen=0)

    def match_ids(self) -> Iterator[str]:
        return iter(sorted(listing.match_ids(self._store)))

    def removed_ids(self) -> set[str]:
        return set(map(text_of, self._redis.smembers(keys.REMOVED())))

    def unfinished_ids(self) -> Iterator[str]:
        return (each.match for each in listing.last_events(self._store) if not each.ends_the_match)

    def _checked(self, match_id: str, rows: Iterable[Row], previous: str, seed: bytes) -> Iterator[Entry]:
        is_seed_sound = False
        for row in rows:
            version, events, hashes = row[0], row[1], row[2]
            entry = Entry(version, events.split(b"\n"), heads := hashes.decode("latin-1").split(" "))
            if not (is_seed_sound and row[-1] == checksum(previous, version, events, hashes)):
                self._check_chain(match_id, entry, previous, seed)
            is_seed_sound, previous = True, heads[-1]
            yield entry

    def _check_chain(self, match_id: str, entry: Entry, previous: str, seed: bytes) -> None:
        seq = entry.first
        try:
            for body, stored in zip(entry.bodies, entry.hashes, strict=True):
                if (previous := link(previous, seed, seq, body)) != stored:
                    raise ValueError
                seq += 1
        except ValueError:
            raise self.set_aside.add(match_id, f"event {min(seq, entry.version)}") from None

    def _stored_forwards(self, match_id: str, seq: int, page: int, kind: Key) -> Iterator[Row]:
        while True:
            archived, rows = self._page(match_id, kind, "XRANGE", f"{seq}-0", "+", page)
            yield from archived[bisect_left(archived, (seq,)) :]
            yield from rows
            if len(rows) < page:
                return
            seq, page = rows[-1][0] + 1, min(page * 2, _LARGEST_PAGE)

    def _stored_backwards(self, match_id: str, version: int, page: int, kind: Key) -> Iterator[Row]:
        while version > 0:
            archived, rows = self._page(match_id, kind, "XREVRANGE", f"{version}-0", "-", page)
            yield from rows
            if len(rows) < page:
                yield from reversed(archived[: bisect_left(archived, (version + 1,))])
                return
            version, page = rows[-1][0] - 1, min(page * 2, _LARGEST_PAGE)

    def _page(
        self, match_id: str, kind: Key, command: str, start: str, end: str, count: int
    ) -> tuple[Sequence[Any], list[Row]]:
        """All of the stream that is archived, and a page of what Redis has of it."""
        if kind == keys.LOG and (archived := self._archive.if_open(match_id, just_checked=True)):
            return archived.log, []
        words = command, self._store.match_key(match_id, kind), start, end, "COUNT", count
        # A match's own log is all in one place, and reading Redis directly is quicker than a script.
        if kind != keys.REMATCHES and ((page := self._unparsed(words)) or kind != keys.LOG):
            return (), _rows(page)
        archived, page = self._with_file(match_id, *words)
        if archived is None:
            return (), _rows(page)
        return archived.log if kind == keys.LOG else archived.rematches, _rows(page)

    def _unparsed(self, words: tuple[object, ...]) -> Any:
        """The client would make a dict of each entry, which takes longer than reading it."""
        if is_cluster(self._redis):
            return [(id_, [*chain(*each.items())]) for id_, each in self._redis.execute_command(*words)]
        [page] = self._store.batcher.send([words])
        if isinstance(page, Exception):
            raise page
        return page

    def _with_file(
        self, match_id: str, command: str, key: str, *more: object
    ) -> tuple[ArchivedMatch | None, Any]:
        try:
            return self._archive.read(self.receipts_key(match_id), command, key, *more)
        except FileDamaged:
            raise self.set_aside.add(match_id, "its file in the archive") from None


def _rows(page: list[tuple[bytes, list[bytes]]]) -> list[Row]:
    """An entry's id is its version, followed by "-0". Damage of any kind is left for the chain to find."""
    return [
        (int(id_[:-2]), fields[1], fields[3], fields[-1])
        if len(fields) > 3 and id_.endswith(b"-0")
        else (int(id_.partition(b"-")[0]), b"", b"")
        for id_, fields in page
    ]


def _head(row: Row | None) -> str:
    return str(row[2].rpartition(b" ")[2].decode("latin-1")) if row else GENESIS

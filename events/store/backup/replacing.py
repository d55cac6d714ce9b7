"""A new backup may replace an earlier one only if it holds all that the earlier one does."""

import re
import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from domain.pieces.words import counted
from events.store import keys, revocations
from events.store.archive.format import decode
from events.store.backup.file import ArchivedFile, BadBackup, Reader, Record
from events.store.connection import REDIS_ERRORS
from events.store.identity import id_from, store_id
from events.store.revocations import Revocation
from events.store.room import write_even_if_full
from events.store.text import text_of

_LOG, _PROFILE = re.compile(keys.LOG.regex), re.compile(keys.PROFILE.regex)


def mark_backup(redis: Any) -> None:
    """Call it before a backup is read. A copy of the store that lacks the mark parted from it before now."""
    # A replica, or a Redis with a full disk, takes no write and must still be backed up.
    with suppress(*REDIS_ERRORS):
        write_even_if_full(redis, "SADD", keys.BACKUPS(), secrets.token_hex(8))


@dataclass
class _Contents:
    store_id: str | None = None
    ends: dict[str, tuple[int, str]] = field(default_factory=dict)
    """By match: its version and its last hash."""
    players: list[str] = field(default_factory=list)
    revoked: set[Revocation] = field(default_factory=set)
    marks: set[bytes] = field(default_factory=set)

    def add(self, piece: Record) -> None:
        if isinstance(piece, ArchivedFile):
            for last in match.log[-1:] if (match := decode(piece.data, piece.match)) else ():
                self.ends[piece.match] = last.version, text_of(last.hashes[-64:])
            return
        key = text_of(piece.key)
        if key == keys.STORE():
            self.store_id = next((id_from(row[-1]) for row in piece.rows if row[0] == b"secret"), None)
        elif key == keys.REVOCATIONS():
            self.revoked.update(revocations.parse(b"".join(row[-1] for row in piece.rows)))
        elif key == keys.BACKUPS():
            self.marks.update(row[0] for row in piece.rows)
        elif found := _LOG.fullmatch(key):
            entry_id, *words = piece.rows[-1]
            hashes = dict(zip(words[::2], words[1::2], strict=False)).get(b"hashes", b"")
            self.ends[found[2]] = int(entry_id.partition(b"-")[0]), text_of(hashes[-64:])
        elif found := _PROFILE.fullmatch(key):
            self.players.append(found[1])


def what_would_be_lost(
    earlier: Reader,
    redis: Any,
    hash_at: Callable[[str, int], str],
    damaged: Collection[str],
    is_of_this_copy: bool,
) -> str | None:
    """The words continue "The earlier backup …". `damaged` has the store's damaged matches."""
    its = _Contents()
    try:
        for piece in earlier:
            its.add(piece)
    except BadBackup:
        # It cannot be restored, but what can be read of it is still compared.
        its.store_id = its.store_id or store_id(redis)
    if its.store_id != store_id(redis):
        return "is of another store"
    place = f", in {earlier.header.folder}" if earlier.header.folder else ""
    if not is_of_this_copy:
        return f"was taken of another copy of this store{place}"
    spoiled = set(damaged) - set(earlier.header.damaged)
    if sound := len(spoiled & its.ends.keys()):
        return f"has a sound copy of {counted(sound, 'match', 'matches')} that this store has damaged"
    removed = set(map(text_of, redis.smembers(keys.REMOVED())))
    if ahead := sum(
        hash_at(each, end) != head for each, (end, head) in its.ends.items() if each not in removed
    ):
        return f"has moves of {counted(ahead, 'match', 'matches')} that this store lacks"
    # In format 1 a deletion left no mark, so a player who is missing now has deleted their account.
    players = its.players if earlier.header.store_format > 1 else []
    kept = _replies(redis, [("EXISTS", key(each)) for each in players for key in (keys.PROFILE, keys.ERASED)])
    if lost := sum(not (has or erased) for has, erased in zip(kept[::2], kept[1::2], strict=True)):
        return f"has {counted(lost, 'player')} that this store lacks"
    if undone := len(its.revoked - {each for _, each in revocations.stored(redis)}):
        what = counted(undone, "deletion or revocation", "deletions and revocations")
        return f"has {what} that this store lacks"
    if its.marks - redis.smembers(keys.BACKUPS()):
        return f"was taken of another copy of this store{place}, after the two had parted"
    return None


def _replies(redis: Any, commands: list[tuple[object, ...]]) -> list[Any]:
    replies, unsent = [], iter(commands)
    while some := list(islice(unsent, 1000)):
        batch = redis.pipeline(transaction=False)
        for command in some:
            batch.execute_command(*command)
        replies += batch.execute()
    return replies

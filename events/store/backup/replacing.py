"""A new backup may replace an earlier one only if it holds all that the earlier one does."""

import re
from collections.abc import Collection
from itertools import islice
from typing import Any

from domain.pieces.words import counted
from events.store import keys
from events.store.backup.file import BadBackup, Reader
from events.store.identity import id_from, store_id

_LOG, _PROFILE = re.compile(keys.LOG.regex), re.compile(keys.PROFILE.regex)


def what_would_be_lost(earlier: Reader, redis: Any, damaged: Collection[str]) -> str | None:
    """The words continue "The earlier backup …". `damaged` has the store's damaged matches."""
    its_id, ends, players = None, dict[str, list[bytes]](), list[str]()
    try:
        for piece in earlier:
            key = piece.key.decode(errors="replace")
            if key == keys.STORE():
                its_id = next((id_from(row[-1]) for row in piece.rows if row[0] == b"secret"), None)
            elif _LOG.fullmatch(key):
                # The entry's id, and its hashes.
                ends[key] = [piece.rows[-1][0], piece.rows[-1][-1]]
            elif found := _PROFILE.fullmatch(key):
                players.append(found[1])
    except BadBackup:
        # It cannot be restored, but what can be read of it is still compared.
        its_id = its_id or store_id(redis)
    if its_id != store_id(redis):
        return "is of another store"
    spoiled = set(damaged) - set(earlier.header.damaged)
    if sound := sum(key.rpartition(":")[2] in spoiled for key in ends):
        return f"has a sound copy of {counted(sound, 'match', 'matches')} that this store has damaged"
    held = _replies(redis, [("XRANGE", key, end, end) for key, (end, _) in ends.items()])
    if ahead := sum(
        not now or now[0][1].get(b"hashes") != hashes
        for now, (_, hashes) in zip(held, ends.values(), strict=True)
    ):
        return f"has moves of {counted(ahead, 'match', 'matches')} that this store lacks"
    if earlier.header.store_format == 1:
        # A deletion left no mark then, so a player who is missing now has deleted their account.
        return None
    kept = _replies(redis, [("EXISTS", key(each)) for each in players for key in (keys.PROFILE, keys.ERASED)])
    if lost := sum(not (has or erased) for has, erased in zip(kept[::2], kept[1::2], strict=True)):
        return f"has {counted(lost, 'player')} that this store lacks"
    return None


def _replies(redis: Any, commands: list[tuple[object, ...]]) -> list[Any]:
    replies, unsent = [], iter(commands)
    while some := list(islice(unsent, 1000)):
        batch = redis.pipeline(transaction=False)
        for command in some:
            batch.execute_command(*command)
        replies += batch.execute()
    return replies

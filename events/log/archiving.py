"""Moves a finished match from Redis to the archive.

The file is written and read back first, and one script then deletes the keys, if none has changed. So a
crash at any point leaves the match whole in one place or the other.
"""

import secrets
from contextlib import suppress

import msgspec

from events.log.loader import Loader
from events.log.streams import Log, archived_field
from events.log.writer import Remembered
from events.store import keys
from events.store.archive import FILE_FIELD, LINES_FIELD
from events.store.archive.format import VERSION, ArchivedMatch, StreamEntry, decode
from events.store.room import EVEN_IF_FULL
from events.store.store import Store
from events.store.text import text_of

RECEIPTS_KEPT = 100
"""A match's last commands whose repeats are still recognised, beside the one that made it."""

# KEYS: the receipts, the log, the rematches, the chat, then the other keys to delete.
# ARGV: the old file's name, the new one's, the length of each of those three, then the receipts' new fields.
_SWAP = f"""{EVEN_IF_FULL}
local file = redis.call('HGET', KEYS[1], '{FILE_FIELD}') or ''
if file == ARGV[2] then return 1 end
if file ~= ARGV[1] then return 0 end
local lengths = {{redis.call('XLEN', KEYS[2]), redis.call('XLEN', KEYS[3]), redis.call('LLEN', KEYS[4])}}
for i, length in ipairs(lengths) do
  if length ~= tonumber(ARGV[2 + i]) then return 0 end
end
redis.call('UNLINK', unpack(KEYS))
redis.call('HSET', KEYS[1], '{FILE_FIELD}', ARGV[2], unpack(ARGV, 6))
return 1
"""


class Archiver:
    def __init__(self, store: Store, log: Log, loader: Loader) -> None:
        self._store, self._log, self._loader = store, log, loader
        self._swap = store.redis.register_script(_SWAP)

    def move(self, match_id: str) -> int:
        """Returns the file's size, or 0 if the match has changed meanwhile. Raises Damaged or NotFound.

        The match must be finished, and the archive's place prepared.
        """
        store, place = self._store, self._store.archive.place
        receipts = self._log.receipts_key(match_id)
        earlier, old_name = store.archive.read(receipts, "HGET", receipts, FILE_FIELD)
        before = earlier or ArchivedMatch(VERSION, match_id)
        match = self._gathered(before)
        name, data = secrets.token_hex(4), match.encode()
        if decode(data, match_id) != match:
            raise RuntimeError("Its file does not read back the same")
        place.write(match_id, name, data)
        gone = [keys.RECEIPTS, keys.LOG, keys.REMATCHES, keys.CHAT, keys.CHAT_RECEIPTS, keys.ORDERS]
        names = [store.match_key(match_id, key) for key in gone + [keys.SECRETS] * bool(match.secrets)]
        lengths = [now - then for now, then in zip(match.lengths, before.lengths, strict=True)]
        if not self._swap(names, [old_name or "", name, *lengths, *_left_in_redis(match)]):
            place.discard(match_id, name)
            return 0
        if old_name:
            # A replica that took over without the swap would need the old file.
            store.replicas.confirm(receipts, FILE_FIELD, name.encode())
            place.discard(match_id, text_of(old_name))
        return len(data)

    def _gathered(self, before: ArchivedMatch) -> ArchivedMatch:
        """The logs are checked against their chains as they are read."""
        match_id, log = before.match, self._log
        blank = self._loader.blank(match_id)
        streams = {}
        for kind in (keys.LOG, keys.REMATCHES):
            log.check_end(match_id, kind)
            streams[kind] = [
                StreamEntry(each.version, b"\n".join(each.bodies), " ".join(each.hashes).encode())
                for each in log.forwards(match_id, page=512, kind=kind, by_chain=True)
            ]
        batch, key = self._store.redis.pipeline(transaction=False), self._store.match_key
        batch.lrange(key(match_id, keys.CHAT), 0, -1).hgetall(key(match_id, keys.CHAT_RECEIPTS))
        chat, chat_receipts, receipts = batch.hgetall(key(match_id, keys.RECEIPTS)).execute()
        return ArchivedMatch(
            VERSION,
            match_id,
            None if blank.secrets.imported else msgspec.json.encode(blank.secrets),
            streams[keys.LOG],
            streams[keys.REMATCHES],
            before.receipts or _worth_keeping(receipts),
            before.chat + chat,
            before.chat_receipts | chat_receipts,
            blank.history.snapshots.last_of(blank.match),
        )


def _worth_keeping(receipts: dict[bytes, bytes]) -> dict[bytes, bytes]:
    """The first, and the last few of those that came with a key."""
    found = []
    for command, stored in receipts.items():
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            remembered = msgspec.json.decode(stored, type=Remembered)
            found.append((remembered.receipt.version, command, bool(remembered.fingerprint)))
    found.sort()
    keyed = [each for each in found if each[2]]
    return {command: receipts[command] for _, command, _ in [*found[:1], *keyed[-RECEIPTS_KEPT:]]}


def _left_in_redis(match: ArchivedMatch) -> list[object]:
    """What appends must know of the file. No hash ends with the log's word, so nothing can follow it."""
    fields: list[object] = [archived_field(keys.LOG, match.match), "over"]
    if match.rematches:
        fields += [archived_field(keys.REMATCHES, match.match), match.rematches[-1].hashes[-16:]]
    return fields + [LINES_FIELD, len(match.chat)] * bool(match.chat)

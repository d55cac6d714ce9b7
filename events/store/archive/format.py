"""One archived match's file: gzipped MessagePack. It holds ids, and no name or typed text."""

import gzip
import zlib
from typing import NamedTuple

import msgspec
from msgspec import Struct

VERSION = 1


class StreamEntry(NamedTuple):
    version: int
    events: bytes
    hashes: bytes


class ArchivedMatch(Struct, frozen=True):
    """Each part is as Redis held it."""

    version: int
    match: str
    secrets: bytes | None = None
    """None for an import, whose secrets hold names and so stay in Redis."""
    log: list[StreamEntry] = []
    rematches: list[StreamEntry] = []
    receipts: dict[bytes, bytes] = {}
    chat: list[bytes] = []
    chat_receipts: dict[bytes, bytes] = {}
    snapshots: dict[str, dict[int, bytes]] = {}
    """By their key in Redis, then by version. Only a cache, so a reader adds to it in memory."""

    @property
    def lengths(self) -> tuple[int, int, int]:
        return len(self.log), len(self.rematches), len(self.chat)

    def encode(self) -> bytes:
        return gzip.compress(msgspec.msgpack.encode(self), compresslevel=6)


def decode(data: bytes, match_id: str) -> ArchivedMatch | None:
    """None if it is damaged, or is another match's."""
    try:
        found = msgspec.msgpack.decode(gzip.decompress(data), type=ArchivedMatch)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeDecodeError):
        return None
    return found if (found.version, found.match) == (VERSION, match_id) else None

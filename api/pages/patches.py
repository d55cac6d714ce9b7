"""What changed between two drawings of a page, as bytes that are ready for any number of streams."""

import hashlib
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from threading import Lock

from cachetools import LRUCache, cached

from domain.codec import to_json

_MESSAGES_KEPT = 256
_SHORTEST_COPY = 12
_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_LAST_BLOCK = b"\x03\x00"


class Lines:
    def __init__(self, html: str) -> None:
        self.lines = html.split("\n") if html else []
        self.size = len(html)
        self.digest = hashlib.blake2b(html.encode(), digest_size=12).hexdigest()


NOTHING = Lines("")


def patch(old: Sequence[str], new: Sequence[str]) -> list[str | list[int]]:
    """Each item is a new line, or [first, count] for a run of the old ones. It takes linear time."""
    first_at = {line: index for index, line in reversed(list(enumerate(old)))}
    items: list[str | list[int]] = []
    run: list[int] | None = None
    after = 0
    for line in new:
        # An old line is likeliest to be the next one, or the one after a line that was changed.
        nearby = next((at for at in (after, after + 1) if at < len(old) and old[at] == line), None)
        at = first_at.get(line) if nearby is None and len(line) >= _SHORTEST_COPY else nearby
        if at is None:
            items.append(line)
            run = None
            continue
        if run and at == after:
            run[1] += 1
        else:
            items.append(run := [at, 1])
        after = at + 1
    return items


@cached(LRUCache(_MESSAGES_KEPT), key=lambda old, new: (old.digest, new.digest), lock=Lock())
def patch_message(old: Lines, new: Lines) -> bytes:
    return b"data: %s\n\n" % to_json({"digest": new.digest, "patch": patch(old.lines, new.lines)})


def gzipped(messages: Iterable[bytes]) -> Iterator[bytes]:
    """Each message is deflated alone, so that streams share the work, and an open one holds no compressor."""
    crc = size = 0
    yield _GZIP_HEADER
    for message in messages:
        crc, size = zlib.crc32(message, crc), size + len(message)
        yield _deflated(message)
    yield _LAST_BLOCK + struct.pack("<II", crc, size % 2**32)


@lru_cache(_MESSAGES_KEPT)
def _deflated(message: bytes) -> bytes:
    deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return deflater.compress(message) + deflater.flush(zlib.Z_SYNC_FLUSH)

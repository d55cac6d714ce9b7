"""The hash chain, over canonical JSON (RFC 8785). See docs/export-format.md."""

import hmac
import re
import zlib
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
import rfc8785

GENESIS = "0" * 64
_BLOCK_BYTES = 64
_sorted = msgspec.json.Encoder(order="sorted").encode
# Sorted JSON is canonical unless it holds a float, a huge number, or a character that UTF-16 sorts otherwise.
_MAY_DIFFER = re.compile(rb"[:,\[]-?\d++(?:[.eE]|(?<=\d{16}))|[\xf0-\xf4]")


def canonical_json(data: dict[str, Any]) -> bytes:
    """`data` is plain: dicts with text keys, lists, text and numbers."""
    encoded = _sorted(data)
    return rfc8785.dumps(data) if _MAY_DIFFER.search(encoded) else encoded


def link(previous: str, seed: bytes, seq: int, body: bytes) -> str:
    """An event's hash. It is salted, or a rival could find a hidden card by hashing the candidates."""
    inner, outer = _keyed(seed)
    inner, outer = inner.copy(), outer.copy()
    inner.update(b"salt:%d" % seq)
    outer.update(inner.digest())
    return sha256(bytes.fromhex(previous) + sha256(outer.digest() + body).digest()).hexdigest()


def checksum(previous: str, version: int, events: bytes, hashes: bytes) -> bytes:
    """Of an entry and its place in the chain. It finds damage at a tenth of the cost of the hashes."""
    return b"%x" % zlib.crc32(previous.encode("latin-1") + events + hashes, version)


@lru_cache(2000)
def _keyed(seed: bytes) -> tuple[Any, Any]:
    """The salt's HMAC (RFC 2104) with its key taken in. `hmac` redoes that each time, at twice the cost."""
    key = (seed if len(seed) <= _BLOCK_BYTES else sha256(seed).digest()).ljust(_BLOCK_BYTES, b"\0")
    return sha256(key.translate(hmac.trans_36)), sha256(key.translate(hmac.trans_5C))

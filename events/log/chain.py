"""The hash chain, over canonical JSON (RFC 8785). See docs/export-format.md."""

import hashlib
import hmac
import re
from typing import Any

import msgspec
import rfc8785

GENESIS = "0" * 64
_sorted = msgspec.json.Encoder(order="sorted").encode
# Sorted JSON is canonical unless it holds a float, a huge number, or a character that UTF-16 sorts otherwise.
_MAY_DIFFER = re.compile(rb"[:,\[]-?\d++(?:[.eE]|(?<=\d{16}))|[\xf0-\xf4]")


def canonical_json(data: dict[str, Any]) -> bytes:
    """`data` is plain: dicts with text keys, lists, text and numbers."""
    encoded = _sorted(data)
    return rfc8785.dumps(data) if _MAY_DIFFER.search(encoded) else encoded


def link(previous: str, seed: bytes, seq: int, body: bytes) -> str:
    """An event's hash. It is salted, or a rival could find a hidden card by hashing the candidates."""
    salt = hmac.digest(seed, f"salt:{seq}".encode(), "sha256")
    return hashlib.sha256(bytes.fromhex(previous) + hashlib.sha256(salt + body).digest()).hexdigest()

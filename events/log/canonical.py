"""Canonical JSON, as RFC 8785 defines it."""

import re
from typing import Any

import msgspec
import rfc8785

_sorted = msgspec.json.Encoder(order="sorted").encode
# Sorted JSON is canonical unless it holds a float, a huge number, or a character that UTF-16 sorts otherwise.
_MAY_DIFFER = re.compile(rb"[:,\[]-?\d++(?:[.eE]|(?<=\d{16}))|[\xf0-\xf4]")


def canonical_json(data: dict[str, Any]) -> bytes:
    """`data` is plain: dicts with text keys, lists, text and numbers."""
    encoded = _sorted(data)
    return rfc8785.dumps(data) if _MAY_DIFFER.search(encoded) else encoded

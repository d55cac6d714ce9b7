"""Outcomes that follow from the committed seed and the players' entropy. See docs/export-format.md."""

import hashlib
import hmac
import struct
from collections.abc import Iterator, Sequence
from itertools import count

from domain.contract.chance import Chance, Outcome, sample

_WORDS = 2**32


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def entropy_digest(entropy: Sequence[str]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part.encode()).digest() for part in entropy)).hexdigest()


def message(digest: str, n: int, block: int) -> str:
    return f"chance:{digest}:{n}:{block}"


def words(seed: bytes, entropy: Sequence[str], n: int) -> Iterator[int]:
    """The endless stream of 32-bit numbers behind the nth outcome."""
    digest = entropy_digest(entropy)
    for block in count():
        yield from struct.unpack(">8I", hmac.digest(seed, message(digest, n, block).encode(), "sha256"))


def unbiased_word(stream: Iterator[int], bound: int) -> int:
    """The next word whose remainder is uniform. Those that would favour low numbers are passed over."""
    return next(word for word in stream if word < _WORDS - _WORDS % bound)


def outcome(seed: bytes, entropy: Sequence[str], n: int, chance: Chance) -> Outcome:
    stream = words(seed, entropy, n)
    return sample(chance, lambda bound: unbiased_word(stream, bound) % bound)

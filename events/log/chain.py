"""The hash chain. See docs/export-format.md."""

import hashlib
import hmac

GENESIS = "0" * 64


def link(previous: str, seed: bytes, seq: int, body: bytes) -> str:
    """An event's hash. It is salted, or a rival could find a hidden card by hashing the candidates."""
    salt = hmac.digest(seed, f"salt:{seq}".encode(), "sha256")
    return hashlib.sha256(bytes.fromhex(previous) + hashlib.sha256(salt + body).digest()).hexdigest()

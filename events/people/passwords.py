"""Hashes and checks passwords, with Argon2."""

import secrets
import unicodedata
from collections.abc import Callable
from functools import cache
from operator import call
from typing import Any

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from domain.contract.refusal import InvalidRequest

MIN_LENGTH, MAX_LENGTH = 8, 200

_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_run: Callable[[Callable[[], Any]], Any] = call


def run_with(run: Callable[[Callable[[], Any]], Any]) -> None:
    """Has `run` call each hashing. A web process gives one that lets its other requests go on meanwhile."""
    global _run
    _run = run


def hashed(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise InvalidRequest(f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters.")
    return str(_run(lambda: _hasher.hash(unicodedata.normalize("NFKC", password))))


def matches(stored: str, password: str) -> bool:
    return bool(_run(lambda: _verified(stored, password)))


def _verified(stored: str, password: str) -> bool:
    try:
        return _hasher.verify(stored, unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False


@cache
def decoy_hash() -> str:
    return hashed(secrets.token_hex(16))

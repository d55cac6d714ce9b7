"""Keys that stand for work that is wanted or taken."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from events.store.connection import REDIS_ERRORS

# Redis keeps an expiry as a time of day. After its clock is set back, a key would outlast its term.
_TAKE = """
local left = redis.call('PTTL', KEYS[1])
if left > 0 and left <= tonumber(ARGV[1]) then return 0 end
redis.call('SET', KEYS[1], 1, 'PX', ARGV[1])
return 1
"""
_DELETE_IF_SAME = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


def take_lease(redis: Any, key: str, milliseconds: int) -> bool:
    return bool(redis.eval(_TAKE, 1, key, milliseconds))


@contextmanager
def held_lease(redis: Any, key: str, seconds: int) -> Iterator[bool]:
    """Yields False if another process has it. Otherwise it is renewed until the block ends."""
    own, done = secrets.token_bytes(8), threading.Event()
    if redis.set(key, own, nx=True, get=True, ex=seconds) not in (None, own):
        yield False
        return

    def renew() -> None:
        while not done.wait(seconds / 5):
            with suppress(*REDIS_ERRORS):
                redis.expire(key, seconds)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield True
    finally:
        done.set()
        with suppress(*REDIS_ERRORS):
            redis.delete(key)


def delete_if_same(redis: Any, key: str, value: bytes) -> None:
    redis.eval(_DELETE_IF_SAME, 1, key, value)

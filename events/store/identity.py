"""Which store a Redis holds, and whether it holds all of it.

A store's id follows from its secret, so each backup, and each store restored from one, has the same.
Its copy id is random and is not backed up, so it tells a store from those that were restored from it.
"""

import hmac
import re
import secrets
from typing import Any

from events.store import keys
from events.store.format import PARTITIONS, UnusableStore

_ADVICE = "Nothing was changed. Bring back the missing data, or restore a backup into an empty Redis."
_DAMAGED = f"The store's own record, {keys.STORE()}, is damaged. Nothing was changed. Restore a backup."
_SECRET = re.compile(rb"[0-9a-f]{64}")


def id_from(secret: bytes) -> str:
    """`secret` is as it is stored."""
    return hmac.digest(secret, b"store id", "sha256").hex()[:16]


def store_id(redis: Any) -> str | None:
    secret = redis.hget(keys.STORE(), "secret")
    return id_from(secret) if secret else None


def copy_id(redis: Any) -> str | None:
    stored = redis.get(keys.COPY())
    return stored.decode() if stored else None


def check_whole(redis: Any) -> None:
    """A Redis may have evicted keys, and a node of a cluster may have come back empty."""
    if not store_id(redis):
        kinds = (keys.PARTITION_MARK, keys.LOG, keys.PROFILE)
        has_data = any(any(redis.scan_iter(kind.pattern, count=1000)) for kind in kinds)
        # Asked again, since another process may be setting the store up.
        if has_data and not store_id(redis):
            raise UnusableStore(f"This Redis holds part of a store: {keys.STORE()} is missing. {_ADVICE}")
        return
    found, secret = redis.hmget(keys.STORE(), ["format", "secret"])
    if not (_SECRET.fullmatch(secret) and re.fullmatch(rb"[1-9]\d*", found or b"")):
        raise UnusableStore(_DAMAGED)
    if redis.exists(keys.COPY()):
        batch = redis.pipeline(transaction=False)
        for partition in range(PARTITIONS):
            batch.get(keys.PARTITION_MARK(partition))
        if lost := (marks := batch.execute()).count(None):
            missing = f"{lost} of its {len(marks)} partitions are missing"
            raise UnusableStore(f"This Redis holds part of a store: {missing}. {_ADVICE}")
        if id_from(secret).encode() not in marks:
            raise UnusableStore(_DAMAGED)


def mark_copy(redis: Any) -> None:
    """The copy id comes last, so a store that has one has had every mark.

    Each mark holds the store's id, by which a changed secret is found.
    """
    if not redis.exists(keys.COPY()):
        batch, own_id = redis.pipeline(transaction=False), store_id(redis)
        for partition in range(PARTITIONS):
            batch.set(keys.PARTITION_MARK(partition), own_id)
        batch.execute()
        redis.set(keys.COPY(), secrets.token_hex(8), nx=True)

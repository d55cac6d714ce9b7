"""The store's format, and what its Redis must be. `events/migrations.py` opens a store."""

from typing import Any

from events.store import keys
from events.store.connection import primaries

FORMAT = 2
PARTITIONS = 64
"""Every store has had this many. The stored number is not read, since a changed one would hide matches."""
MINIMUM_REDIS = 7


class UnusableStore(Exception):
    pass


def check_version(redis: Any) -> None:
    version = primaries(redis)[0].info("server")["redis_version"]
    if int(str(version).split(".")[0]) < MINIMUM_REDIS:
        raise UnusableStore(f"Redis {version} is too old: Turnstream needs {MINIMUM_REDIS}.0 or later.")


def check_not_restoring(redis: Any) -> None:
    if redis.exists(keys.RESTORING()):
        raise UnusableStore("A restore into this store has not finished. If it was stopped, run it again.")

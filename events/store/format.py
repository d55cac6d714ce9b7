"""Opening a store: its format and migrations, and what its Redis must be."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

from redis import Redis, ResponseError

from events.store import keys
from events.store.connection import primaries
from events.store.replicas import Replicas, has_replicas
from events.store.store import Store

FORMAT = 1
PARTITIONS = 64
MINIMUM_REDIS = 7

MIGRATIONS: Mapping[int, Callable[[Redis], None]] = {}
"""Each takes a store from the format that is its key to the next. It must be safe to run twice."""


class UnusableStore(Exception):
    pass


def open_store(
    redis: Any,
    latest: int = FORMAT,
    migrations: Mapping[int, Callable[[Redis], None]] = MIGRATIONS,
    restoring: bool = False,
    replicas: int | None = None,
) -> Store:
    """Set up a new store, or bring an older one up to today's format.

    `replicas` must have each command before it is acknowledged. By default it is one, if there is any.
    """
    check_version(redis)
    if not restoring:
        check_not_restoring(redis)
    for name, value in {"format": latest, "partitions": PARTITIONS, "secret": secrets.token_hex(32)}.items():
        if not redis.hexists(keys.STORE(), name):
            redis.hsetnx(keys.STORE(), name, value)
    found, partitions, secret = redis.hmget(keys.STORE(), ["format", "partitions", "secret"])
    if int(found) > latest:
        raise UnusableStore(
            f"The store has format {int(found)}, and this Turnstream reads up to {latest}. Upgrade it."
        )
    for old in range(int(found), latest):
        migrations[old](redis)
        redis.hset(keys.STORE(), "format", old + 1)
    needed = int(has_replicas(redis)) if replicas is None else replicas
    return Store(redis, int(partitions), bytes.fromhex(secret.decode()), Replicas(redis, needed))


def check_version(redis: Any) -> None:
    version = primaries(redis)[0].info("server")["redis_version"]
    if int(str(version).split(".")[0]) < MINIMUM_REDIS:
        raise UnusableStore(f"Redis {version} is too old: Turnstream needs {MINIMUM_REDIS}.0 or later.")


def check_not_restoring(redis: Any) -> None:
    if redis.exists(keys.RESTORING()):
        raise UnusableStore("A restore into this store has not finished. If it was stopped, run it again.")


def durability_warnings(redis: Any) -> list[str]:
    """The ways in which this Redis could lose a command that was acknowledged."""
    needed = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    try:
        servers = [server.config_get(*needed) for server in primaries(redis)]
    except ResponseError:
        return ["Redis does not show its settings, so it is not known whether a crash would lose moves."]
    return [
        f"Redis has `{name} {found}`, so it can lose moves. Set `{name} {value}`."
        for name, value in needed.items()
        for found in sorted({str(server.get(name)) for server in servers} - {value})
    ]

"""The store's keys, and what it records about itself."""

import hmac
import secrets
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from redis import Redis, ResponseError
from redis.exceptions import OutOfMemoryError

from events.store.batcher import Batcher
from events.store.connection import primaries
from events.store.replicas import Replicas, has_replicas

FORMAT = 1
PARTITIONS = 64
MINIMUM_REDIS = 7

MIGRATIONS: Mapping[int, Callable[[Redis], None]] = {}
"""Each takes a store from the format that is its key to the next. It must be safe to run twice."""

# What is under these prefixes can be deleted at any time, and is made again from the log.
CACHE_PREFIX = "ts:cache:"
VIEW_PREFIX = "ts:view:"

STORE_KEY = "ts:store"
RESTORING_KEY = "ts:restoring"


class UnusableStore(Exception):
    pass


@dataclass(frozen=True)
class Store:
    redis: Any
    """Untyped, since the client's types allow for replies that our one protocol never gives."""
    partitions: int
    secret: bytes = field(repr=False)
    replicas: Replicas

    @cached_property
    def batcher(self) -> Batcher:
        return Batcher(self.redis)

    def partition_of(self, match_id: str) -> int:
        return zlib.crc32(match_id.encode()) % self.partitions

    def partition_key(self, partition: int, name: str) -> str:
        """Keys of one partition share a hash tag, so that one script may touch them on a cluster."""
        return f"ts:{{{partition}}}:{name}"

    def match_key(self, match_id: str, name: str) -> str:
        return self.partition_key(self.partition_of(match_id), f"{name}:{match_id}")

    def sign(self, *parts: str) -> bytes:
        """Bytes that only this store can derive from the parts."""
        return hmac.digest(self.secret, repr(parts).encode(), "sha256")

    def delete_under(self, prefix: str) -> None:
        batch = self.redis.pipeline(transaction=False)
        for key in self.redis.scan_iter(f"{prefix}*", count=1000):
            batch.unlink(key)
            if len(batch) >= 1000:
                batch.execute()
        batch.execute()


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
        if not redis.hexists(STORE_KEY, name):
            redis.hsetnx(STORE_KEY, name, value)
    found, partitions, secret = redis.hmget(STORE_KEY, ["format", "partitions", "secret"])
    if int(found) > latest:
        raise UnusableStore(
            f"The store has format {int(found)}, and this Turnstream reads up to {latest}. Upgrade it."
        )
    for old in range(int(found), latest):
        migrations[old](redis)
        redis.hset(STORE_KEY, "format", old + 1)
    needed = int(has_replicas(redis)) if replicas is None else replicas
    return Store(redis, int(partitions), bytes.fromhex(secret.decode()), Replicas(redis, needed))


def check_version(redis: Any) -> None:
    version = primaries(redis)[0].info("server")["redis_version"]
    if int(str(version).split(".")[0]) < MINIMUM_REDIS:
        raise UnusableStore(f"Redis {version} is too old: Turnstream needs {MINIMUM_REDIS}.0 or later.")


def check_not_restoring(redis: Any) -> None:
    if redis.exists(RESTORING_KEY):
        raise UnusableStore("A restore into this store has not finished. If it was stopped, run it again.")


def is_full(error: BaseException) -> bool:
    return isinstance(error, OutOfMemoryError)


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

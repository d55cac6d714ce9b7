"""The connection to Redis, and what the store records about itself."""

import hmac
import secrets
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from redis import BlockingConnectionPool, Redis, RedisCluster, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError, RedisClusterException
from redis.retry import Retry

from events.convoy import Convoy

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

REDIS_ERRORS = (RedisError, RedisClusterException)


class UnusableStore(Exception):
    pass


def connect(url: str) -> Redis:
    # One retry replaces a connection that a restart of Redis broke. Every write is safe to repeat.
    pool = BlockingConnectionPool.from_url(
        url, max_connections=64, timeout=5, socket_connect_timeout=2, protocol=2, retry=Retry(NoBackoff(), 1)
    )
    return Redis(connection_pool=pool)


def primaries(redis: Any) -> list[Any]:
    """A client for each server that takes writes."""
    if isinstance(redis, RedisCluster):
        return [redis.get_redis_connection(node) for node in redis.get_primaries()]  # type: ignore[no-untyped-call]
    return [redis]


@dataclass(frozen=True)
class Store:
    redis: Any
    """Untyped, since the client's types allow for replies that our one protocol never gives."""
    partitions: int
    secret: bytes = field(repr=False)

    @cached_property
    def convoy(self) -> Convoy:
        return Convoy(self.redis)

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
) -> Store:
    """Set up a new store, or bring an older one up to today's format."""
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
    return Store(redis, int(partitions), bytes.fromhex(secret.decode()))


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
        found = redis.config_get(*needed)
    except ResponseError:
        return ["Redis does not show its settings, so it is not known whether a crash would lose moves."]
    return [
        f"Redis has `{name} {found.get(name)}`, so it can lose moves. Set `{name} {value}`."
        for name, value in needed.items()
        if found.get(name) != value
    ]

"""Clients for one Redis, or for a Redis Cluster."""

import re
from typing import Any

from redis import BlockingConnectionPool, Redis, RedisCluster, RedisError
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError, RedisClusterException
from redis.retry import Retry

REDIS_ERRORS = (RedisError, RedisClusterException)

_BETWEEN_URLS = re.compile(r",\s*(?=rediss?://)")


def connect(url: str) -> Redis:
    return Redis(connection_pool=BlockingConnectionPool.from_url(url, timeout=5, **_options()))


def connect_to_store(urls: str) -> Any:
    """A cluster is found from any one of its nodes, so several may be named, with commas between."""
    *spare, last = _BETWEEN_URLS.split(urls)
    for url in spare:
        try:
            return _server_or_its_cluster(url, must_be_cluster=True)
        except REDIS_ERRORS:
            continue
    return _server_or_its_cluster(last, must_be_cluster=bool(spare))


def is_full(error: BaseException) -> bool:
    return isinstance(error, OutOfMemoryError)


def is_cluster(redis: Any) -> bool:
    return isinstance(redis, RedisCluster)


def primaries(redis: Any) -> list[Any]:
    """A client for each server that takes writes."""
    return (
        [redis.get_redis_connection(node) for node in redis.get_primaries()] if is_cluster(redis) else [redis]
    )


def primary_of(redis: Any, key: str) -> Any:
    return redis.get_redis_connection(redis.get_node_from_key(key)) if is_cluster(redis) else redis


def _server_or_its_cluster(url: str, must_be_cluster: bool) -> Any:
    server: Any = connect(url)
    if server.info("cluster").get("cluster_enabled"):
        server.connection_pool.disconnect()
        return RedisCluster.from_url(url, connection_pool_class=BlockingConnectionPool, **_options())
    if must_be_cluster:
        raise ValueError("several addresses are only for the nodes of one Redis Cluster")
    return server


def _options() -> dict[str, Any]:
    # One retry replaces a connection that a restart of Redis broke. Every write is safe to repeat.
    return {"max_connections": 64, "socket_connect_timeout": 2, "protocol": 2, "retry": Retry(NoBackoff(), 1)}

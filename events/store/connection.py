"""Clients for one Redis, or for a Redis Cluster."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from redis import BlockingConnectionPool, Redis, RedisCluster, RedisError, ResponseError
from redis import ConnectionError as NoConnection
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError, RedisClusterException
from redis.retry import Retry

REDIS_ERRORS = (RedisError, RedisClusterException)

_BETWEEN_URLS = re.compile(r",\s*(?=rediss?://)")


OnConnect = Callable[[Any], None]
"""Is given each new connection before its first command, and may raise."""


def connect(url: str, on_connect: OnConnect | None = None, patience: float | None = None) -> Redis:
    """`patience` is the seconds to wait for each connection and reply, in place of the usual few."""

    def handshake(connection: Any) -> None:
        connection.on_connect()
        if on_connect:
            on_connect(connection)

    hurried = (
        dict.fromkeys(["timeout", "socket_timeout", "socket_connect_timeout"], patience) if patience else {}
    )
    pool = BlockingConnectionPool.from_url(
        url, redis_connect_func=handshake, **{"timeout": 5} | _options() | hurried
    )
    pool.connection_class = _leaving_replicas(pool.connection_class)
    return Redis(connection_pool=pool)


def connect_to_store(urls: str, on_connect: OnConnect | None = None) -> Any:
    """A cluster is found from any one of its nodes, so several may be named, with commas between."""
    *spare, last = _BETWEEN_URLS.split(urls)
    for url in spare:
        try:
            return _server_or_its_cluster(url, on_connect, must_be_cluster=True)
        except REDIS_ERRORS:
            continue
    return _server_or_its_cluster(last, on_connect, must_be_cluster=bool(spare))


@cache
def _leaving_replicas(kind: Any) -> Any:
    """After a failover the address leads to the new primary, but open connections stay with the old one."""

    class Connection(kind):  # type: ignore[misc]
        def read_response(self, *arguments: Any, **options: Any) -> Any:
            try:
                return super().read_response(*arguments, **options)
            except ResponseError as error:
                # A blocked command gets UNBLOCKED when its server becomes a replica.
                if error.status_code not in ("READONLY", "UNBLOCKED"):
                    raise
                self.disconnect()
                raise NoConnection("It has become a replica, and takes no writes.") from error

    return Connection


def is_full(error: BaseException) -> bool:
    return isinstance(error, OutOfMemoryError)


def is_cluster(redis: Any) -> bool:
    return isinstance(redis, RedisCluster)


def primaries(redis: Any) -> list[Any]:
    """A client for each server that takes writes."""
    return (
        [redis.get_redis_connection(node) for node in redis.get_primaries()] if is_cluster(redis) else [redis]
    )


def servers(redis: Any) -> list[Any]:
    """The primaries and, of a cluster, the replicas that are up."""
    if not is_cluster(redis):
        return [redis]
    # The client may not have heard of a replica that was added since it connected.
    redis.nodes_manager.initialize()
    down = {name for name, node in redis.cluster_nodes().items() if "fail" in node["flags"]}
    return [redis.get_redis_connection(node) for node in redis.get_nodes() if node.name not in down]


def primary_of(redis: Any, key: str) -> Any:
    return redis.get_redis_connection(redis.get_node_from_key(key)) if is_cluster(redis) else redis


def _server_or_its_cluster(url: str, on_connect: OnConnect | None, must_be_cluster: bool) -> Any:
    server: Any = connect(url, on_connect)
    if server.info("cluster").get("cluster_enabled"):
        server.connection_pool.disconnect()
        return RedisCluster.from_url(
            url, connection_pool_class=BlockingConnectionPool, redis_connect_func=on_connect, **_options()
        )
    if must_be_cluster:
        raise ValueError("several addresses are only for the nodes of one Redis Cluster")
    return server


def _options() -> dict[str, Any]:
    # One retry replaces a connection that a restart of Redis broke. Every write is safe to repeat.
    return {"max_connections": 64, "socket_connect_timeout": 2, "protocol": 2, "retry": Retry(NoBackoff(), 1)}

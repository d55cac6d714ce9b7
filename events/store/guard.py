"""Keeps a process to its own store, on a Redis that can keep what it acknowledges.

Each new connection is checked before its first command, since an address can come to lead elsewhere: after a
failover, or when a data folder is renamed. The connections in use are checked every few seconds.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from redis import ConnectionError as NoConnection
from redis import ResponseError
from redis import TimeoutError as NoReply

from events.store import keys
from events.store.connection import is_cluster, primaries, primary_of, servers
from events.store.format import PARTITIONS

_SYNCED = {"appendonly": "yes", "appendfsync": "always", "no-appendfsync-on-rewrite": "no"}
_OR_ALLOW = "Or, to accept that a crash loses the latest moves, pass --allow-unsynced-redis on."


class Unfit(NoConnection):
    """To a request it is an outage, and gets 503."""


@dataclass
class Guard:
    copy: str | None = None
    """The store's copy id, once it is known."""
    serves: bool = False
    """A server needs a primary that evicts nothing. A command that runs once takes any Redis."""
    needs_sync: bool = False

    def check(self, connection: Any) -> None:
        if self.copy:
            # In a cluster, only one node has the key.
            with suppress(ResponseError):
                if _ask(connection, "GET", keys.COPY()) != self.copy.encode():
                    raise Unfit(
                        "It no longer holds the store that this process started on: it was emptied, restored "
                        "or replaced. Put that store back or, if that was meant, start Turnstream again."
                    )
            if _lacks_a_partition(connection):
                raise Unfit(
                    "It has lost part of the store, as when a node of a cluster comes back empty. "
                    "Bring back the missing data, or restore a backup into an empty Redis."
                )
        if self.serves:
            self._check_settings(connection)

    def check_in_use(self, redis: Any) -> None:
        if is_cluster(redis):
            # After a failover, this makes the client learn the new primary.
            redis.exists(keys.COPY())
        self._check_server(first := primary_of(redis, keys.COPY()))
        self._check_those_up([each for each in primaries(redis) if each is not first])

    def check_every_server(self, redis: Any) -> None:
        self._check_those_up(servers(redis))

    def _check_those_up(self, nodes: list[Any]) -> None:
        """A node that is down is checked when it is next connected to."""
        for server in nodes:
            try:
                self._check_server(server)
            except Unfit:
                raise
            except (NoConnection, NoReply):
                continue

    def _check_server(self, server: Any) -> None:
        pool = server.connection_pool
        connection = pool.get_connection()
        try:
            self.check(connection)
        except Unfit:
            connection.disconnect()
            pool.disconnect(inuse_connections=False)
            raise
        finally:
            pool.release(connection)

    def _check_settings(self, connection: Any) -> None:
        info = dict(re.findall(r"(?m)^(\w+):(\S*)", _ask(connection, "INFO").decode(errors="replace")))
        if info.get("role") == "slave" and info.get("cluster_enabled") != "1":
            raise Unfit("It is a replica, and takes no writes. Give the primary's address.")
        found = {"maxmemory-policy": info.get("maxmemory_policy", "noeviction")}
        needed = {"maxmemory-policy": "noeviction"}
        if self.needs_sync:
            needed |= _SYNCED
            found["appendonly"] = "no" if info.get("aof_enabled") == "0" else "yes"
            # Hosted services often forbid or rename CONFIG.
            with suppress(ResponseError):
                shown = [word.decode() for word in _ask(connection, "CONFIG", "GET", *_SYNCED)]
                found |= zip(shown[::2], shown[1::2], strict=True)
        if weak := [name for name in needed if found.get(name, needed[name]) != needed[name]]:
            has, wanted = (
                ", ".join(f"`{name} {values[name]}`" for name in weak) for values in (found, needed)
            )
            way_out = "" if "maxmemory-policy" in weak else f" {_OR_ALLOW}"
            raise Unfit(f"It has {has}, so it can lose moves. Set {wanted}.{way_out}")
        if needed.keys() - found.keys():
            raise Unfit(
                "It does not show whether it syncs each write to disk. Let this user run `CONFIG GET`. "
                "Or, to rely on what its provider promises, pass --allow-unsynced-redis on."
            )


def _lacks_a_partition(connection: Any) -> bool:
    """In one round trip. A node of a cluster answers with an error for each that is another's."""
    asked = [("EXISTS", keys.PARTITION_MARK(partition)) for partition in range(PARTITIONS)]
    connection.send_packed_command(connection.pack_commands(asked))
    answers = []
    for _ in asked:
        with suppress(ResponseError):
            answers.append(connection.read_response())
    return 0 in answers


def _ask(connection: Any, *command: object) -> Any:
    connection.send_command(*command)
    return connection.read_response()

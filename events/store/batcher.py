"""Sends the Redis commands of concurrent requests in one round trip.

A trip costs the client about ten times what a command does, and Redis syncs its file once for the batch.
"""

import os
import threading
import time
from collections.abc import Sequence
from typing import Any

from hiredis import pack_command
from redis import RedisError, ResponseError

from events.store.connection import REDIS_ERRORS, is_cluster

Command = tuple[Any, ...]


class _WaitingCommand:
    def __init__(self, command: Command) -> None:
        self.command = command
        self.reply: Any = RedisError("The trip to Redis was cut short.")
        self.unanswered = threading.Lock()
        self.unanswered.acquire()


class Batcher:
    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self._waiting: list[_WaitingCommand] = []
        self._spare: dict[int, Any] = {}
        """A connection, by the process that may use it."""
        self._lock = threading.Lock()

    def call(self, *command: object) -> Any:
        own = _WaitingCommand(command)
        with self._lock:
            self._waiting.append(own)
            is_first = len(self._waiting) == 1
        if is_first:
            self._collect_and_send()
        own.unanswered.acquire()
        if isinstance(own.reply, Exception):
            raise own.reply
        return own.reply

    def _collect_and_send(self) -> None:
        try:
            # Yields once, so that other requests that are ready to run can add their commands.
            time.sleep(0)
        finally:
            with self._lock:
                batch, self._waiting = self._waiting, []
            self._send(batch)

    def _send(self, batch: list[_WaitingCommand]) -> None:
        try:
            for each, reply in zip(batch, self.send([each.command for each in batch]), strict=True):
                each.reply = reply
        except REDIS_ERRORS as error:
            for each in batch:
                each.reply = error
        finally:
            for each in batch:
                each.unanswered.release()

    def send(self, commands: Sequence[Command]) -> list[Any]:
        """Each one's reply as Redis gives it, or its error."""
        if is_cluster(self._redis):
            pipeline = self._redis.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command)
            return list(pipeline.execute(raise_on_error=False))
        # A pipeline checks its connection and encodes in Python, which takes longer than the trip.
        packed, pool = [b"".join(map(pack_command, commands))], self._redis.connection_pool
        connection = self._spare.pop(os.getpid(), None) or pool.get_connection()

        def exchange() -> list[Any]:
            connection.send_packed_command(packed, check_health=False)
            return [_reply(connection) for _ in commands]

        try:
            return list(connection.retry.call_with_retry(exchange, lambda _: connection.disconnect()))
        except BaseException:
            connection.disconnect()
            raise
        finally:
            if self._spare.setdefault(os.getpid(), connection) is not connection:
                pool.release(connection)


def _reply(connection: Any) -> Any:
    try:
        return connection.read_response()
    except ResponseError as error:
        return error

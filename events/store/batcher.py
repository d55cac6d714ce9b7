"""Sends the Redis commands of concurrent requests in one round trip.

A trip costs the client about ten times what a command does, and Redis syncs its file once for the batch.
"""

import threading
import time
from collections.abc import Sequence
from typing import Any

from redis import RedisError

from events.store.connection import REDIS_ERRORS


class _WaitingCommand:
    def __init__(self, command: Sequence[object]) -> None:
        self.command = command
        self.reply: Any = RedisError("The trip to Redis was cut short.")
        self.unanswered = threading.Lock()
        self.unanswered.acquire()


class Batcher:
    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self._waiting: list[_WaitingCommand] = []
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
            pipeline = self._redis.pipeline(transaction=False)
            for each in batch:
                pipeline.execute_command(*each.command)
            for each, reply in zip(batch, pipeline.execute(raise_on_error=False), strict=True):
                each.reply = reply
        except REDIS_ERRORS as error:
            for each in batch:
                each.reply = error
        finally:
            for each in batch:
                each.unanswered.release()

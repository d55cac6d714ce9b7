"""Sends the Redis commands of requests that arrive together in one trip.

A trip costs the client about ten times what a command in it does, and Redis syncs its file once for all.
"""

import threading
import time
from collections.abc import Sequence
from typing import Any

from redis import RedisError

from events.store.connection import REDIS_ERRORS


class _Rider:
    def __init__(self, command: Sequence[object]) -> None:
        self.command = command
        self.reply: Any = RedisError("The trip to Redis was cut short.")
        self.travelling = threading.Lock()
        self.travelling.acquire()


class Batcher:
    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self._riders: list[_Rider] = []
        self._lock = threading.Lock()

    def call(self, *command: object) -> Any:
        rider = _Rider(command)
        with self._lock:
            self._riders.append(rider)
            leads = len(self._riders) == 1
        if leads:
            self._lead()
        rider.travelling.acquire()
        if isinstance(rider.reply, Exception):
            raise rider.reply
        return rider.reply

    def _lead(self) -> None:
        try:
            # Every request that is ready runs until it joins. Nobody waits for one that is not.
            time.sleep(0)
        finally:
            with self._lock:
                riders, self._riders = self._riders, []
            self._send(riders)

    def _send(self, riders: list[_Rider]) -> None:
        try:
            batch = self._redis.pipeline(transaction=False)
            for rider in riders:
                batch.execute_command(*rider.command)
            for rider, reply in zip(riders, batch.execute(raise_on_error=False), strict=True):
                rider.reply = reply
        except REDIS_ERRORS as error:
            for rider in riders:
                rider.reply = error
        finally:
            for rider in riders:
                rider.travelling.release()

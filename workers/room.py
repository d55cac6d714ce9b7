"""Holds a worker back while Redis is full. RQ would exit at its first write, and be started over and over."""

import logging
import time
from itertools import count
from typing import Any

from redis import RedisError

logger = logging.getLogger(__name__)


def wait_until_writable(redis: Any) -> None:
    for tries in count():
        try:
            redis.set("rq:room", 1, px=1000)
            return
        except RedisError as error:
            if not tries:
                logger.warning("A worker waits until Redis takes writes again: %s", error)
            time.sleep(0.25)

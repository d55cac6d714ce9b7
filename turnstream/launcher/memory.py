"""The private Redis's memory limit."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from events.store.room import CROWDED

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def default_memory_limit() -> int:
    """Half, since a rewrite forks Redis. In a container, it is half of what that may use."""
    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text()))
    return min(sizes) // 2


@contextmanager
def limit_lifted(redis: Any, is_private: bool) -> Iterator[None]:
    """Gives a rebuild room on a crowded Redis, where its new lists might not fit beside the old."""
    memory = redis.info("memory") if is_private else {}
    if not (limit := memory.get("maxmemory")) or memory["used_memory"] < CROWDED * limit:
        yield
        return
    redis.config_set("maxmemory", 2 * memory["used_memory"])
    try:
        yield
    finally:
        redis.config_set("maxmemory", limit)

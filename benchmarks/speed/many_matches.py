"""The lobby, an inbox and each process's memory, as the store fills with matches."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Any

from benchmarks.running import ROLES, Served, await_projections, descendants
from benchmarks.speed.timing import Stopwatch
from turnstream import Client

_HOSTS = 8
_LISTS = {"lobby": "/api/v1/matches?status=open", "inbox": "/api/v1/me/matches"}


def measure(served: Served, quick: bool) -> dict[str, Any]:
    hosts, stopwatch = [Client.guest(served.url, f"Host {n}") for n in range(_HOSTS)], Stopwatch(served)
    headers = stopwatch.headers_for(hosts[0].token or "")
    sizes, stored = (1000, 5000) if quick else (1000, 10_000, 100_000), 0
    figures: dict[str, Any] = {}
    for size in sizes:
        with ThreadPoolExecutor(_HOSTS) as pool:
            list(pool.map(_make_matches, hosts, [(size - stored) // _HOSTS] * _HOSTS))
        stored = size
        await_projections(served.parts, seconds=1800)
        figures[str(size)] = {**_list_times(stopwatch, headers), "megabytes": _memory(served)}
    first, last = figures[str(sizes[0])], figures[str(sizes[-1])]
    return figures | {
        "ratios": {f"{name}_when_full": last[f"{name}_ms"] / first[f"{name}_ms"] for name in _LISTS}
    }


def _make_matches(host: Client, count: int) -> None:
    """Half wait in the lobby. The others have begun, and wait for their host."""
    for number in range(count):
        host.create_match("race", ["me", "me" if number % 2 else "open"], visibility="public")


def _list_times(stopwatch: Stopwatch, headers: dict[str, str]) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in _LISTS}
    for _ in range(300):
        for name, path in _LISTS.items():
            seconds, answer = stopwatch.time(path, headers)
            if len(json.loads(answer)["matches"]) < 50:
                raise RuntimeError(f"The {name} is not a full page.")
            samples[name].append(seconds)
        time.sleep(0.01)
    return {f"{name}_ms": median(seconds) * 1000 for name, seconds in samples.items()}


def _memory(served: Served) -> dict[str, float]:
    """Of the largest process in each role."""
    return {
        role: max(process.memory_info().rss for process in descendants(served.child, words)) / 1e6
        for role, words in ROLES.items()
    }

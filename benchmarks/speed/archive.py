"""What an archived match costs Redis and the disk, and how long its first view takes."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from benchmarks.faults.tables import GAMES
from benchmarks.running import ROLES, Served, await_projections, descendants, is_ready, until
from benchmarks.speed.many_results import new_players, store_short_match, store_whole_match
from benchmarks.speed.timing import Stopwatch

_A_BATCH = 10_000


def measure(served: Served, quick: bool) -> dict[str, Any]:
    figures = _memory(served, 2000 if quick else 100_000)
    views = dict(_first_views(served, 3 if quick else 7))
    worst = max(each["archived_ms"] / each["in_redis_ms"] for each in views.values())
    return figures | {"first_view": views, "ratios": {"archived_first_view": worst}}


def _memory(served: Served, count: int) -> dict[str, Any]:
    """All that Redis grows by is counted, the players' accounts and the feed too."""
    parts, before = served.parts, _used(served)
    players = new_players(served, count)
    for number in range(count):
        record = store_short_match(served, number, pair := Random(number).sample(players, 2))
        for player in pair:
            parts.commands.chat.mark_seen(player, record.id, record.version)
        if (number + 1) % _A_BATCH == 0 or number + 1 == count:
            await_projections(parts, seconds=3600)
            parts.housekeeper.archive(older_than=0)
    parts.housekeeper.trim_feed()
    files = [each.stat() for each in Path(parts.store.archive.place.required_url()).rglob("*.gz")]
    return {
        "matches": len(files),
        "redis_bytes_each": (_used(served) - before) / count,
        "file_bytes_each": sum(each.st_size for each in files) / count,
        "disk_bytes_each": sum(each.st_blocks for each in files) * 512 / count,
    }


def _used(served: Served) -> int:
    redis = served.parts.store.redis
    until("Redis to free its keys", lambda: not redis.info("memory")["lazyfree_pending_objects"])
    return int(redis.info("memory")["used_memory"])


def _first_views(served: Served, count: int) -> Iterator[tuple[str, dict[str, float]]]:
    """Whole matches, each viewed once by a web process that has not seen it: in Redis, and then archived."""
    players = new_players(served, 200)
    ids = {
        game: [store_whole_match(served, game, seed, players) for seed in range(count + 1)] for game in GAMES
    }
    await_projections(served.parts, seconds=600)
    in_redis = _times(served, ids)
    served.parts.housekeeper.archive(older_than=0)
    for route, seconds in _times(served, ids).items():
        yield route, {"in_redis_ms": in_redis[route] * 1000, "archived_ms": seconds * 1000}


def _times(served: Served, ids: dict[str, list[str]]) -> dict[str, float]:
    found = {}
    for kind, path in {"page": "/matches/", "API": "/api/v1/matches/"}.items():
        # The first is gunicorn's own, which starts new ones.
        for process in descendants(served.child, ROLES["web"])[1:]:
            process.kill()
        until("a new web process", lambda: is_ready(served.port))
        stopwatch = Stopwatch(served)
        for game, matches in ids.items():
            # The first loads the game's code and templates.
            _, *seconds = (stopwatch.time(path + each, {})[0] for each in matches)
            found[f"{game} {kind}"] = median(seconds)
    return found

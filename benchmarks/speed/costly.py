"""Requests that compute, each made for the first time, and how long they hold up another's."""

import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.faults.tables import GAMES
from benchmarks.guest_ways import flight_in
from benchmarks.running import RAISED_LIMITS, Served, await_projections, supervised
from benchmarks.speed.many_results import new_players, store_recording, store_whole_match
from benchmarks.speed.timing import Stopwatch
from domain.match import undo
from domain.plugins.registry import find_game
from events.store import keys
from turnstream.simulation.recording import Recording

_UNDOS = 500
_askers = (f"127.0.1.{number}" for number in count(1))


def measure(_: Served, quick: bool) -> dict[str, Any]:
    """On a server with one web process, so that no other can answer instead."""
    with tempfile.TemporaryDirectory() as folder, supervised() as supervisor:
        served = Served(supervisor, Path(folder), RAISED_LIMITS | {"TURNSTREAM_WEB_PROCESSES": "1"})
        people = new_players(served, 200)
        finished = {game: store_whole_match(served, game, 0, people) for game in GAMES}
        undone = {moves: _much_undone(served, people, moves) for moves in (1, 100)}
        flight = flight_in(served, finished["high-frontier"])
        await_projections(served.parts)
        # A process compiles a game's templates when it first draws it.
        _longest(served, (f"/matches/{match}" for match in finished.values()))
        served.parts.store.delete_under(keys.CACHE("snapshots:"))

        def of_each(path: str) -> dict[str, float]:
            return _longest(served, (path.format(game=game, match=match) for game, match in finished.items()))

        return {
            "a_route_that_avoids_dangers": _longest(
                served, map(flight.planner, flight.sites), flight.headers
            ),
            "500_undos_of_a_move": _longest(served, [f"/matches/{undone[1]}"]),
            "500_undos_of_100_moves": _longest(served, [f"/matches/{undone[100]}"]),
            "an_audit_of_undos": _longest(
                served, (f"/matches/{each}/audit?show=undo" for each in undone.values())
            ),
            "a_replay": of_each("/matches/{match}/replay?at=170"),
            "an_audit": of_each("/matches/{match}/audit?show=undo"),
            "an_export": of_each("/api/v1/matches/{match}/export"),
            "a_matchs_charts": of_each("/matches/{match}/stats"),
            "a_games_charts": of_each("/games/{game}/stats"),
            "a_players_page": _longest(served, [f"/players/{people[0]}"]),
        }


def _much_undone(served: Served, people: list[str], moves: int) -> str:
    """After 200 moves of High Frontier, the last few are undone and redone, again and again."""
    terms: Any = {"undo": "free", "visibility": "public", "people": dict(enumerate(people))}
    match, versions = Recording(find_game("high-frontier"), [None] * 2, moves, **terms), []
    match.settle()
    for _ in range(200):
        match.act(*match.pick("standard"))
        match.settle()
        versions.append(match.record.version)
    for _ in range(_UNDOS // 2):
        for version in (versions[-1 - moves], versions[-1]):
            match.commit(undo.rewind(match.match, match, 0, version))
    return store_recording(served, match).id


def _longest(served: Served, paths: Iterable[str], headers: dict[str, str] | None = None) -> dict[str, float]:
    """The slowest of these requests, and of the health checks that another address makes meanwhile.

    Each kind comes from a new address, or it would be moved to a low priority for the kinds before it.
    """
    own, other, waits = Stopwatch(served, next(_askers)), Stopwatch(served, "127.0.0.2"), []
    with ThreadPoolExecutor(1) as apart:
        asking = apart.submit(lambda: [own.time(path, headers or {})[0] for path in paths])
        while not asking.done():
            waits.append(other.time("/healthz", {})[0])
            time.sleep(0.002)
    return {"own_ms": max(asking.result()) * 1000, "slowest_health_check_ms": max(waits) * 1000}

"""For each game, at one match of four: a command, a view and a page, and steps of simulation."""

import json
import time
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from benchmarks.faults.tables import GAMES
from benchmarks.running import Served
from benchmarks.speed.sides import BROWSER_HEADERS, PLAYERS, Side, both_sides
from benchmarks.speed.timing import Stopwatch, percentiles
from domain.contract.chance import sample
from domain.contract.game import Ask, Result
from domain.plugins.registry import find_game
from domain.table import Table

_WARM_UP = 5


def measure(served: Served, quick: bool) -> dict[str, Any]:
    figures = {}
    with both_sides(served) as sides:
        for game in GAMES:
            # Turn about, so that a slow spell of the machine falls on both.
            turns = zip(*(_timed_turns(side, game) for side in sides.values()), strict=True)
            by_side = zip(*islice(turns, _WARM_UP, _WARM_UP + (150 if quick else 1000)), strict=True)
            today, release = (
                dict(zip(("command", "view", "page"), map(percentiles, zip(*each, strict=True)), strict=True))
                for each in by_side
            )
            figures[game] = today | {
                "releases_page": release["page"],
                "page_p99_vs_release": today["page"]["p99_ms"] / release["page"]["p99_ms"],
                "simulated_steps_a_second": _steps_a_second(game, 1 if quick else 3),
            }
    return figures


def _timed_turns(side: Side, game: str) -> Iterator[tuple[float, float, float]]:
    """The standard bot chooses, so that the boards fill up as in real play."""
    stopwatch = Stopwatch(side.served)
    programs = [{"Authorization": f"Bearer {person.token}"} for person in side.people]
    browsers = [BROWSER_HEADERS | {"Cookie": "=".join(cookie)} for cookie in side.cookies]
    while True:
        path = f"/matches/{(match_id := side.new_match(game))}"
        while move := side.next_move(match_id):
            view, seen = stopwatch.time(f"/api/v1{path}?seat={move.seat}", programs[move.seat])
            page, _ = stopwatch.time(path, browsers[move.seat])
            body = {"seat": move.seat, "prompt": json.loads(seen)["prompt"]["id"], "action": move.action}
            command, _ = stopwatch.time(f"/api/v1{path}/actions", programs[move.seat], body)
            yield command, view, page


def _steps_a_second(game: str, seconds: float) -> float:
    """Random play on one core. A step is an action picked from the legal list, or a chance."""
    rng, steps, started = Random(1), 0, time.perf_counter()
    table = Table.start(find_game(game), PLAYERS)
    while (elapsed := time.perf_counter() - started) < seconds:
        waiting = table.waiting
        if isinstance(waiting, Result):
            table = Table.start(find_game(game), PLAYERS)
            continue
        if isinstance(waiting, Ask):
            seat = next(iter(waiting.questions))
            table.act_unchecked(seat, rng.choice(table.actions(seat)))
        else:
            table.resolve(waiting, sample(waiting, rng.randrange))
        steps += 1
    return steps / elapsed

"""For each game, at one match of four: a command, a view and a page, and steps of simulation."""

import json
import time
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from benchmarks.faults.tables import GAMES
from benchmarks.running import Served
from benchmarks.speed.timing import Stopwatch, percentiles
from domain.bots import choose
from domain.codec import to_data
from domain.contract.chance import sample
from domain.contract.game import Ask, Result
from domain.plugins.registry import find_game
from domain.table import Table
from turnstream import Client

_PLAYERS = 4
_WARM_UP = 5


def measure(served: Served, quick: bool) -> dict[str, Any]:
    stopwatch, figures = Stopwatch(served), {}
    for game in GAMES:
        turns = islice(_timed_turns(served, stopwatch, game), _WARM_UP, _WARM_UP + (150 if quick else 1000))
        columns = zip(("command", "view", "page"), zip(*turns, strict=True), strict=True)
        figures[game] = {
            **{what: percentiles(seconds) for what, seconds in columns},
            "simulated_steps_a_second": _steps_a_second(game, 1 if quick else 3),
        }
    return figures


def _timed_turns(served: Served, stopwatch: Stopwatch, game: str) -> Iterator[tuple[float, float, float]]:
    """The standard bot chooses, so that the boards fill up as in real play."""
    people, rng = [Client.guest(served.url, f"Guest {n}") for n in range(_PLAYERS)], Random(1)
    headers = [stopwatch.headers_for(person.token or "") for person in people]
    while True:
        made = people[0].create_match(game, ["me", *["open"] * (_PLAYERS - 1)])
        for person in people[1:]:
            person.join(made.id, made.invite)
        path = f"/matches/{made.id}"
        while (loaded := served.parts.loader.load(made.id)).record.status != "finished":
            if loaded.record.waits.on == "chance":
                people[0].view(made.id, after=loaded.record.version)
                continue
            seat = next(iter(loaded.record.waits.questions))
            with loaded.match.table() as table:
                action = to_data(choose("standard", table, seat, rng, lambda _: False))
            view, seen = stopwatch.time(f"/api/v1{path}?seat={seat}", headers[seat])
            page, _ = stopwatch.time(path, headers[seat])
            body = {"seat": seat, "prompt": json.loads(seen)["prompt"]["id"], "action": action}
            command, _ = stopwatch.time(f"/api/v1{path}/actions", headers[seat], body)
            yield command, view, page


def _steps_a_second(game: str, seconds: float) -> float:
    """Random play on one core. A step is an action picked from the legal list, or a chance."""
    rng, steps, started = Random(1), 0, time.perf_counter()
    table = Table.start(find_game(game), _PLAYERS)
    while (elapsed := time.perf_counter() - started) < seconds:
        waiting = table.waiting
        if isinstance(waiting, Result):
            table = Table.start(find_game(game), _PLAYERS)
            continue
        if isinstance(waiting, Ask):
            seat = next(iter(waiting.questions))
            table.act_unchecked(seat, rng.choice(table.actions(seat)))
        else:
            table.resolve(waiting, sample(waiting, rng.randrange))
        steps += 1
    return steps / elapsed

"""One guest stores and computes all that they can, while others play: `python -m benchmarks.guest`.

The server has its default settings, and a Redis of 256 MB. Everyone has a loopback address of their own,
which needs Linux. The guest's program has a low priority, since it stands for another machine.
"""

import json
import multiprocessing
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

import click

from benchmarks.faults.tables import GAMES
from benchmarks.guest_ways import Caller, flight_in, misbehave
from benchmarks.running import Served, await_projections, supervised
from benchmarks.speed.many_results import new_players, store_whole_match
from benchmarks.speed.timing import percentiles
from workers.priority import give_way

_TABLES = 10
_THINKING_SECONDS = 0.5
_MB = 2**20


def play(served: Served, number: int, seconds: float) -> tuple[list[float], list[float]]:
    """The time to each move's answer, and until the next question, for one table of two."""
    rng, person = Random(number), Caller(served.port, f"127.0.1.{number + 1}").signed_up()
    answers, settled, match, stop = [], [], None, time.monotonic() + seconds
    while time.monotonic() < stop:
        match = (
            match
            or person.must("POST", "/matches", {"game": GAMES[number % len(GAMES)], "seats": ["me"] * 2})[
                "id"
            ]
        )
        view = _settled(person, match)
        if view["result"]:
            match = None
            continue
        seat = view["waiting"]["seats"][0]
        prompt = person.must("GET", f"/matches/{match}?seat={seat}")["prompt"]
        time.sleep(rng.uniform(0, 2 * _THINKING_SECONDS))
        move = {"seat": seat, "prompt": prompt["id"], "action": rng.choice(prompt["actions"])["action"]}
        started = time.perf_counter()
        person.must("POST", f"/matches/{match}/actions", move)
        answers.append(time.perf_counter() - started)
        _settled(person, match)
        settled.append(time.perf_counter() - started)
    return answers, settled


def _settled(person: Caller, match: str) -> Any:
    view = person.must("GET", f"/matches/{match}")
    while view["waiting"]["on"] == "chance":
        view = person.must("GET", f"/matches/{match}?after={view['version']}&wait=30")
    return view


def others_moves(served: Served, seconds: float) -> dict[str, Any]:
    with ThreadPoolExecutor(_TABLES) as pool:
        playing, most = [pool.submit(play, served, number, seconds) for number in range(_TABLES)], 0
        while not all(each.done() for each in playing):
            most = max(most, served.parts.store.redis.info("memory")["used_memory"])
            time.sleep(0.5)
    answers, settled = ([each for table in playing for each in table.result()[part]] for part in (0, 1))
    return {
        "moves": len(answers),
        "answer": percentiles(answers),
        "with_dice": percentiles(settled),
        "redis_most_mb": most / _MB,
    }


@click.command(help=__doc__)
@click.option("--seconds", default=300, help="Of play alone, and again beside the guest.")
def main(seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, supervised() as supervisor:
        served = Served(supervisor, Path(folder), {"TURNSTREAM_MAX_MEMORY": "256mb"})
        people = new_players(served, 200)
        finished = {game: store_whole_match(served, game, 0, people) for game in GAMES}
        flight = flight_in(served, finished["high-frontier"])
        await_projections(served.parts)
        others_moves(served, 10)
        alone = others_moves(served, seconds)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), give_way, (True,)) as apart:
            guest = apart.submit(misbehave, served.port, finished, flight, seconds)
            beside = others_moves(served, seconds)
            answers: dict[str, Counter[int]] = guest.result()
        click.echo(Path(folder, "serve.log").read_text()[-2000:], err=True)
    ratio = beside["answer"]["p99_ms"] / alone["answer"]["p99_ms"]
    click.echo(json.dumps({"alone": alone, "beside_the_guest": beside, "p99_ratio": ratio, "guest": answers}))


if __name__ == "__main__":
    main()

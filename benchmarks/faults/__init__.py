"""A seeded run that plays every game while it breaks the servers, and then audits from the clients' side."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random
from threading import Event

from benchmarks.faults import audit
from benchmarks.faults.cluster import SeveralMachines
from benchmarks.faults.one_machine import OneMachine
from benchmarks.faults.proxy import LossyProxy
from benchmarks.faults.tables import GAMES, Table
from benchmarks.running import supervised

_PLAY_BETWEEN_FAULTS = (3, 30)


@dataclass(frozen=True)
class Report:
    faults: dict[str, int]
    matches: dict[str, int]
    acknowledged: int
    replies_dropped: int
    problems: list[str]
    seconds: int


def run(
    folder: Path,
    faults: int,
    seed: int,
    cluster: bool = False,
    progress: Callable[[list[str]], Iterable[str]] = iter,
    only: Collection[str] = (),
) -> Report:
    """The seed settles the faults and their order. Their timing is the machine's."""
    rng, started, stop = Random(seed), time.monotonic(), Event()
    with supervised() as supervisor:
        site = (SeveralMachines if cluster else OneMachine)(supervisor, folder)
        with LossyProxy(site.ports) as proxy, ThreadPoolExecutor(len(GAMES)) as pool:
            kinds = site.faults(rng) | {"drop replies": lambda: proxy.drop_replies(3)}
            plan = _plan([kind for kind in kinds if kind in only or not only], faults, rng)
            tables = [Table(proxy.url, game, Random(rng.random())) for game in GAMES]
            playing = [pool.submit(table.play_until, stop) for table in tables]

            def let_play(commands: int) -> None:
                goal = sum(table.acknowledged for table in tables) + commands
                while sum(table.acknowledged for table in tables) < goal:
                    for each in playing:
                        if each.done():
                            each.result()
                    time.sleep(0.01)

            try:
                for kind in progress(plan):
                    let_play(rng.randint(*_PLAY_BETWEEN_FAULTS))
                    kinds[kind]()
                let_play(_PLAY_BETWEEN_FAULTS[1])
            finally:
                stop.set()
            for each in playing:
                each.result()
            problems = [*audit.projections(site.parts, tables), *audit.matches(tables)]
    if proxy.server_errors:
        problems.append(f"{proxy.server_errors} requests were answered with 500.")
    return Report(
        faults=dict(Counter(plan).most_common()),
        matches={table.game: len(table.records) for table in tables},
        acknowledged=sum(table.acknowledged for table in tables),
        replies_dropped=proxy.dropped,
        problems=problems,
        seconds=round(time.monotonic() - started),
    )


def _plan(kinds: list[str], count: int, rng: Random) -> list[str]:
    """Every kind comes once before any comes again."""
    plan: list[str] = []
    while len(plan) < count:
        plan += rng.sample(kinds, len(kinds))
    return plan[:count]

"""A seeded run that plays every game while it breaks the servers, and then audits from the clients' side."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from threading import Event

from benchmarks.faults import audit
from benchmarks.faults.cluster import SeveralMachines
from benchmarks.faults.machine import Machine
from benchmarks.faults.network import Network
from benchmarks.faults.one_machine import OneMachine
from benchmarks.faults.proxy import LossyProxy
from benchmarks.faults.tables import GAMES, Table
from benchmarks.faults.tournaments import Tournaments
from benchmarks.running import supervised

_PLAY_BETWEEN_FAULTS = (3, 30)


@dataclass(frozen=True)
class Report:
    faults: dict[str, int]
    matches: dict[str, int]
    tournaments: int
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
    with closing(Network()) as network, supervised() as supervisor:
        site = (SeveralMachines if cluster else OneMachine)(
            supervisor, folder, machine := Machine(folder, rng), network
        )
        with LossyProxy(site.ports) as proxy, ThreadPoolExecutor(len(GAMES) + 1) as pool:
            kinds = site.faults(rng) | machine.faults() | {"drop replies": lambda: proxy.drop_replies(3)}
            kinds["slow the network"] = lambda: machine.timers.later(network.slow_down())
            plan = _plan([kind for kind in kinds if kind in only or not only], faults, rng)
            tables = [Table(proxy.url, game, Random(rng.random())) for game in GAMES]
            tournaments = Tournaments(proxy.url, Random(rng.random()))
            playing = [pool.submit(each.play_until, stop) for each in (*tables, tournaments)]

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
                machine.timers.await_all()
                let_play(_PLAY_BETWEEN_FAULTS[1])
            finally:
                stop.set()
            for each in playing:
                each.result()
            problems = [*audit.archive(site.parts), *audit.projections(site.parts, tables)]
            problems += [*audit.matches(tables), *tournaments.problems()]
    if proxy.server_errors:
        problems.append(f"{proxy.server_errors} requests were answered with 500.")
    return Report(
        faults=dict(Counter(plan).most_common()),
        matches={table.game: len(table.records) for table in tables},
        tournaments=len(tournaments.winners),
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

"""Replays one long race from the store with no snapshot, here and in the `eventsourcing` library."""

import tempfile
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks.running import Served, await_projections
from domain.codec import to_data
from domain.plugins.registry import find_game
from events.log.chain import GENESIS
from events.log.envelope import encode_commits
from events.log.streams import MatchSecrets
from events.log.writer import Command
from events.store import keys
from turnstream.launcher.tuning import finish_startup
from turnstream.simulation.recording import Recording
from turnstream.wiring import Parts

_MOVES = 5000


class PeerRace(Aggregate):
    """The same four events a move, with the same data."""

    def __init__(self) -> None:
        self.cells = [{"id": number, "owner": None, "visits": 0} for number in range(100)]
        self.position, self.moves, self.chances, self.rolling, self.asked = [0, 0], 0, 0, False, 0

    @event("ActionTaken")
    def take(self, seat: int, action: Any, label: str, bot: None, order: bool) -> None:
        self.asked = 1 - seat

    @event("DieThrown")
    def throw(self, seat: int) -> None:
        self.rolling = True

    @event("ChanceResolved")
    def resolve(self, n: int, asked: Any, outcome: Any) -> None:
        self.chances = n

    @event("CellClaimed")
    def claim(self, seat: int, cell: int) -> None:
        self.position[seat], self.rolling = cell, False
        self.cells[cell]["owner"] = seat
        self.cells[cell]["visits"] += 1
        self.moves += 1


def measure(served: Served, quick: bool) -> dict[str, Any]:
    recording = Recording(find_game("race"), [None, None], 1)
    for _ in range(_MOVES):
        recording.act(*recording.pick("random"))
        recording.settle()
    with tempfile.TemporaryDirectory() as folder:
        sides = {"turnstream": _ours(served, recording), "eventsourcing": _theirs(folder, recording)}
        # As in a server. It spares both sides the garbage collector.
        finish_startup()
        rounds = [{side: replay() for side, replay in sides.items()} for _ in range(3 if quick else 9)]
    figures = {side: {"events_a_second": median(each[side] for each in rounds)} for side in sides}
    ratio = median(each["turnstream"] / each["eventsourcing"] for each in rounds)
    return {**figures, "ratios": {"replay_vs_eventsourcing": ratio}}


def _ours(served: Served, recording: Recording) -> Callable[[], float]:
    parts, seed = served.parts, recording.match.seed
    parts.packs.save(recording.pack)
    entries = encode_commits(recording.commits, seed, GENESIS)
    parts.writer.create(recording.record, entries, Command("replay"), MatchSecrets(seed.hex()))
    await_projections(served.parts)

    def replay() -> float:
        parts.store.delete_under(keys.CACHE("snapshots:"))
        loader, started = Parts(parts.settings, parts.store, parts.queues.redis).loader, time.perf_counter()
        loaded = loader.load(recording.record.id)
        seconds = time.perf_counter() - started
        if loaded.match.state != recording.match.state:
            raise RuntimeError("The replay gave another position.")
        return loaded.record.version / seconds

    return replay


def _theirs(folder: str, recording: Recording) -> Callable[[], float]:
    store: Any = Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/race.db"}
    )
    race = PeerRace()
    methods = {
        "ActionTaken": race.take,
        "DieThrown": race.throw,
        "ChanceResolved": race.resolve,
        "CellClaimed": race.claim,
    }
    for fact in (fact for commit in recording.commits for fact in commit.events):
        if method := methods.get(type(fact).__name__):
            method(**to_data(fact))
    store.save(race)

    def replay() -> float:
        started = time.perf_counter()
        replayed = store.repository.get(race.id)
        seconds = time.perf_counter() - started
        if replayed.cells != to_data(recording.match.state.cells):
            raise RuntimeError("The peer's replay gave another position.")
        return float(replayed.version / seconds)

    return replay

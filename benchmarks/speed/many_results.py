"""A search, a player's page and a step of the explorer, as the store fills with finished matches."""

import json
import time
from random import Random
from statistics import median
from typing import Any

from benchmarks.running import Served, await_projections
from benchmarks.speed.timing import Stopwatch
from domain.match import play
from domain.match.record import MatchRecord
from domain.plugins.registry import find_game
from events.log.chain import GENESIS
from events.log.envelope import encode_commits
from events.log.streams import MatchSecrets
from events.log.writer import Command
from turnstream.simulation.recording import Recording

GAME = "celestian"
_MATCHES_A_PLAYER = 200
_MOVES = 4
_SAMPLES = 100


def measure(served: Served, quick: bool) -> dict[str, Any]:
    """A larger store has more players, and the one whose page is read has as many matches as before."""
    sizes, stored, stopwatch = (500, 5000) if quick else (10_000, 100_000), 0, Stopwatch(served)
    figures: dict[str, Any] = {}
    first_player = ""
    for size in sizes:
        players = new_players(served, size - stored)
        first_player = first_player or players[0]
        for number in range(stored, size):
            store_short_match(served, number, Random(number).sample(players, 2))
        stored = size
        await_projections(served.parts, seconds=3600)
        figures[str(size)] = _times(stopwatch, first_player)
    first, last = figures[str(sizes[0])], figures[str(sizes[-1])]
    return figures | {
        "ratios": {name.replace("_ms", "_when_full"): last[name] / first[name] for name in first}
    }


def new_players(served: Served, matches: int) -> list[str]:
    count = 2 * matches // _MATCHES_A_PLAYER
    return [served.parts.commands.players.create(f"Player {number}")[0].id for number in range(count)]


def store_short_match(served: Served, number: int, players: list[str]) -> MatchRecord:
    """Public and rated: a few random moves, and a resignation."""
    match = Recording(
        find_game(GAME), [None] * 2, number, visibility="public", people=dict(enumerate(players))
    )
    for _ in range(_MOVES):
        match.act(*match.pick())
    match.commit(play.resign(match.match, number % 2))
    return store_recording(served, match, with_pack=number == 0)


def store_whole_match(served: Served, game: str, seed: int, players: list[str]) -> str:
    """Public, and played to its end by the standard bot in two people's seats."""
    match = Recording(
        find_game(game), [None] * 2, f"whole {seed}", visibility="public", people=dict(enumerate(players))
    )
    match.settle()
    while not match.record.result:
        match.act(*match.pick("standard"))
        match.settle()
    # Loading it leaves the snapshots that playing it would have.
    return served.parts.loader.load(store_recording(served, match).id).record.id


def store_recording(served: Served, match: Recording, with_pack: bool = True) -> MatchRecord:
    if with_pack:
        served.parts.packs.save(match.pack)
    entries, secrets = (
        encode_commits(match.commits, match.match.seed, GENESIS),
        MatchSecrets(match.match.seed.hex()),
    )
    served.parts.writer.create(match.record, entries, Command("stored"), secrets)
    return match.record


def _times(stopwatch: Stopwatch, player: str) -> dict[str, float]:
    line = json.loads(stopwatch.time(f"/api/v1/games/{GAME}/openings", {})[1])["moves"][0]["line"]
    pages = {
        "search": (f"/matches?game={GAME}&since=2000-01-01", b"Older"),
        "player_search": (f"/matches?game={GAME}&player={player}", b"Older"),
        "player_page": (f"/players/{player}", b"By opponent"),
        "explorer": (f"/games/{GAME}/openings?line={line}", b"Played next"),
    }
    samples: dict[str, list[float]] = {name: [] for name in pages}
    for _ in range(_SAMPLES):
        for name, (path, sign) in pages.items():
            seconds, answer = stopwatch.time(path, {})
            if sign not in answer:
                raise RuntimeError(f"The {name} is not a full page.")
            samples[name].append(seconds)
        time.sleep(0.01)
    return {f"{name}_ms": median(seconds) * 1000 for name, seconds in samples.items()}

"""What people do: whole matches of four, each player with the page open, today and in the release."""

import asyncio
import time
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from benchmarks.faults.tables import GAMES
from benchmarks.running import Served
from benchmarks.speed.sides import Side, both_sides
from benchmarks.speed.tabs import ReleasesTab, Tab, TodaysTab
from benchmarks.speed.timing import percentiles

_TABS = {"today": TodaysTab, "release": ReleasesTab}
_WARM_UP_MOVES, _QUICK_MOVES = 10, 60
_SETTLING_SECONDS = 2.5
"""The projections are up to 2 s behind, and their work counts."""


@dataclass
class _Played:
    cpu_seconds: float = 0
    bytes: list[int] = field(default_factory=list)
    """For each move and each viewer."""
    seconds_to_rival: list[float] = field(default_factory=list)
    moves: int = 0

    def figures(self) -> dict[str, Any]:
        return {
            "moves": self.moves,
            "cpu_ms_a_move": self.cpu_seconds * 1000 / self.moves,
            "bytes_a_move": median(self.bytes),
            "click_to_rival": percentiles(self.seconds_to_rival),
        }


def measure(served: Served, quick: bool) -> dict[str, Any]:
    figures = {}
    with both_sides(served) as sides:
        for game in GAMES:
            played = {name: _Played() for name in sides}
            for name, side in sides.items():
                asyncio.run(_play(side, _TABS[name], game, _Played(), _WARM_UP_MOVES))
            # The sides take turns, so that a slow spell of the machine falls on both.
            for name in ["today", "release"] if quick else ["today", "release", "release", "today"]:
                asyncio.run(
                    _play(sides[name], _TABS[name], game, played[name], _QUICK_MOVES if quick else None)
                )
            figures[game] = {name: each.figures() for name, each in played.items()}
            figures[game]["cpu_vs_release"] = _cpu(figures, "today", game) / _cpu(figures, "release", game)
    return figures | {
        "ratios": {
            "browser_cpu_vs_release": _cpu(figures, "today", *GAMES) / _cpu(figures, "release", *GAMES)
        },
        "browser_bytes_per_move": {game: figures[game]["today"]["bytes_a_move"] for game in GAMES},
    }


def _cpu(figures: dict[str, Any], side: str, *games: str) -> float:
    """For one move of each game."""
    return sum(figures[game][side]["cpu_ms_a_move"] for game in games)


async def _play(side: Side, kind: type[Tab], game: str, played: _Played, most_moves: int | None) -> None:
    match_id = side.new_match(game)
    move, tabs = side.next_move(match_id), [kind(side.served.url, each, match_id) for each in side.cookies]
    for tab in tabs:
        await tab.open()
    await asyncio.sleep(_SETTLING_SECONDS / 2)
    cpu_before, moves = side.cpu_seconds(), 0
    while move and moves != most_moves:
        bytes_before, clicked = [tab.bytes for tab in tabs], time.perf_counter()
        await asyncio.gather(
            tabs[move.seat].play(move.action), *(tab.shows(move.version + 1) for tab in tabs)
        )
        played.seconds_to_rival += [tab.shown_at - clicked for tab in tabs if tab is not tabs[move.seat]]
        played.bytes += [tab.bytes - before for tab, before in zip(tabs, bytes_before, strict=True)]
        move, moves = side.next_move(match_id), moves + 1
    await asyncio.sleep(_SETTLING_SECONDS)
    played.cpu_seconds, played.moves = (
        played.cpu_seconds + side.cpu_seconds() - cpu_before,
        played.moves + moves,
    )
    for tab in tabs:
        await tab.close()

"""Bot matches played in process, on every core, repeatable by a seed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from domain.bots import BotName, choose
from domain.game import ROUND_LIMIT, AnyGame, Ask, Result
from domain.table import Table

DEFAULT_ITERATIONS = 200


@dataclass(frozen=True)
class Simulation:
    game: type[AnyGame]
    bots: tuple[BotName, ...]
    seed: int = 0
    options: Mapping[str, object] = field(default_factory=dict)
    iterations: int = DEFAULT_ITERATIONS
    rotate: bool = False

    def table(self) -> Table[Any]:
        return Table.start(self.game, len(self.bots), **self.options)

    def seating(self, number: int) -> tuple[BotName, ...]:
        shift = number % len(self.bots) if self.rotate else 0
        return self.bots[shift:] + self.bots[:shift]


@dataclass(frozen=True)
class Played:
    bots: tuple[BotName, ...]
    result: Result
    events: int
    actions: Counter[str]
    tallies: Counter[str]


def play(simulation: Simulation, number: int) -> Played:
    """Play the simulation's nth match. It depends on nothing but its arguments."""
    rng = Random(f"{simulation.seed}/{number}")
    table, bots = simulation.table(), simulation.seating(number)
    actions = Counter[str]()
    while isinstance(waiting := table.settle(rng), Ask):
        seat = rng.choice(list(waiting.questions))
        action = choose(bots[seat], table, seat, rng, lambda done: done < simulation.iterations)
        table.act_unchecked(seat, action)
        actions[action.type_name()] += 1
    return Played(bots, waiting, len(table.events), actions, Counter(table.game.tally(table.events, waiting)))


def play_many(simulation: Simulation, matches: int, processes: int | None = None) -> Iterator[Played]:
    play_nth = partial(play, simulation)
    if processes == 1:
        yield from map(play_nth, range(matches))
        return
    with ProcessPoolExecutor(processes) as pool:
        yield from pool.map(play_nth, range(matches), chunksize=max(1, min(20, matches // 50)))


class Summary:
    """Totals over matches. A shared win counts for each of its winners."""

    def __init__(self, simulation: Simulation) -> None:
        game = simulation.table().game
        self.matches = self.events = 0
        self.wins_by_seat = [0] * game.players
        self.score_totals = [0] * game.players
        self.wins_by_bot = Counter[str](dict.fromkeys(simulation.bots, 0))
        self.endings = Counter[str]()
        self.actions = Counter[str](dict.fromkeys((kind.type_name() for kind in game.action_types), 0))
        self.tallies = Counter[str](dict.fromkeys(game.expected_tallies(), 0))

    def add(self, played: Played) -> None:
        self.matches += 1
        self.events += played.events
        for seat in played.result.winners:
            self.wins_by_seat[seat] += 1
            self.wins_by_bot[played.bots[seat]] += 1
        for seat, score in enumerate(played.result.scores):
            self.score_totals[seat] += score
        self.endings[played.result.reason] += 1
        self.actions.update(played.actions)
        self.tallies.update(played.tallies)

    def figures(self) -> dict[str, Any]:
        return {
            "matches": self.matches,
            "wins_by_seat": self.wins_by_seat,
            "wins_by_bot": dict(self.wins_by_bot),
            "mean_scores": [round(total / self.matches, 1) for total in self.score_totals],
            "endings": dict(self.endings.most_common()),
            "ended_by_limit": self.endings[ROUND_LIMIT],
            "events": self.events,
            "actions": dict(self.actions),
            "tallies": dict(sorted(self.tallies.items())),
            "unused": [name for uses in (self.actions, self.tallies) for name in uses if not uses[name]],
        }

"""`strong` against `standard` at two players, with seats alternated: `python -m benchmarks.strength`.

A search stops by itself, at --iterations, or at the server's limit. Times are of the CPU, with the garbage
collector set as in a worker.
"""

import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean

import click

from domain.bots import choose
from domain.bots.heuristic import best_rated
from domain.bots.luck import Luck
from domain.bots.plan import Plan
from domain.bots.tuned import as_strong
from domain.contract.game import Ask
from domain.plugins.registry import find_game
from domain.table import Table
from projections.analytics.inference import share_of
from turnstream.launcher.tuning import finish_startup
from workers.bot_turns import MOST_THINKING_SECONDS


def play(
    game_id: str, iterations: int, rival: str, seed: int, number: int
) -> tuple[bool, float, list[float]]:
    """Whether `strong` won alone, its lead, and the seconds of each of its decisions."""
    table, rng, own = Table.start(find_game(game_id), 2), Random(f"{seed}/{number}"), number % 2
    luck, plan, seconds = Luck(f"{seed}/{number // 2}"), Plan(), []
    while isinstance(waiting := luck.settle(table), Ask):
        seat, stop = rng.choice(list(waiting.questions)), time.process_time() + MOST_THINKING_SECONDS
        if seat == own:
            go_on = partial(_goes_on, iterations, stop)
            action = choose("strong", table, seat, rng, go_on, plan)
            seconds.append(time.process_time() - stop + MOST_THINKING_SECONDS)
        elif rival == "standard":
            action = choose("standard", table, seat, rng, bool)
        else:
            action = best_rated(as_strong(table.as_known_to(seat, rng)), seat, table.actions(seat), rng)
        table.act(seat, action)
    return waiting.finish_of(own) == "win", waiting.scores[own] - waiting.scores[1 - own], seconds


def _goes_on(iterations: int, stop: float, done: int) -> bool:
    return done < iterations and time.process_time() < stop


@click.command(help=__doc__)
@click.argument("games", nargs=-1, required=True)
@click.option("--matches", default=200)
@click.option("--iterations", default=10**9, help="0 is the tuned weights with no search.")
@click.option(
    "--rival",
    type=click.Choice(["standard", "tuned"]),
    default="standard",
    help="`tuned` shows what the search adds.",
)
@click.option("--seed", default=0)
@click.option("--processes", type=int)
def main(
    games: Sequence[str], matches: int, iterations: int, rival: str, seed: int, processes: int | None
) -> None:
    click.echo("| Game | Won | 95% interval | Mean lead | Mean decision | Slowest |")
    for game_id in games:
        with ProcessPoolExecutor(processes, initializer=finish_startup) as pool:
            wins, leads, seconds = zip(
                *pool.map(partial(play, game_id, iterations, rival, seed), range(matches)), strict=True
            )
        share, each = share_of(sum(wins), matches), [one for match in seconds for one in match]
        won = f"{sum(wins)} of {matches} | {share.low:.0%} to {share.high:.0%} | {fmean(leads):.1f}"
        click.echo(f"| {game_id} | {won} | {1000 * fmean(each):.0f} ms | {1000 * max(each):.0f} ms |")


if __name__ == "__main__":
    main()

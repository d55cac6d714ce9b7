"""The strong bot: a search that works for any game."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from domain.action import Action
from domain.game import Result
from domain.table import Table


def search(
    table: Table[Any], seat: int, actions: Sequence[Action], rng: Random, go_on: Callable[[int], bool]
) -> Action:
    """Try the actions in turn, each time with secrets and chance drawn anew, and take the best on average."""
    values: dict[Action, list[float]] = {}
    iterations = 0
    while not values or go_on(iterations):
        action = actions[iterations % len(actions)]
        trial = table.as_known_to(seat, rng)
        trial.act_unchecked(seat, action)
        end = trial.settle(rng)
        value = seat in end.winners if isinstance(end, Result) else trial.game.prospects(trial.state)[seat]
        values.setdefault(action, []).append(value)
        iterations += 1
    return max(values, key=lambda action: sum(values[action]) / len(values[action]))

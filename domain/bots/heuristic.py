"""The standard bot: the action that the game's own heuristic likes best."""

from collections.abc import Sequence
from random import Random
from typing import Any

from domain.contract.action import Action
from domain.table import Table


def best_rated(table: Table[Any], seat: int, actions: Sequence[Action], rng: Random) -> Action:
    ratings = table.game.rate(table.state, seat, actions)
    best = max(ratings)
    return rng.choice([action for action, rating in zip(actions, ratings, strict=True) if rating == best])

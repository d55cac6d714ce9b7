"""Points. They place the ships that did not win, and compare one solo match with another."""

from collections.abc import Sequence

from domain.games.black_hole_explorer.rules.home import SURE_RESULTS
from domain.games.black_hole_explorer.state import Ship

WIN_POINTS = 10


def points(ships: Sequence[Ship], winner: int | None, rounds_left: int) -> dict[str, list[int]]:
    """BH37: each seat's points, by what they are for. A win is worth more than any results."""
    parts = {
        f"Results (up to {SURE_RESULTS})": [min(len(ship.results), SURE_RESULTS) for ship in ships],
        "Winning": [WIN_POINTS * (seat == winner) for seat in range(len(ships))],
    }
    if len(ships) == 1:
        parts["Rounds to spare"] = [0 if winner is None else rounds_left]
    return parts


def totals(parts: dict[str, list[int]]) -> list[int]:
    return [sum(own) for own in zip(*parts.values(), strict=True)]

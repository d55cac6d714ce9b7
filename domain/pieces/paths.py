"""Distances on any map. Each answer holds the places that can be reached, nearest first."""

from collections.abc import Callable, Hashable, Iterable
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

PlaceT = TypeVar("PlaceT", bound=Hashable)


def fewest_steps(
    starts: Iterable[PlaceT], neighbours: Callable[[PlaceT], Iterable[PlaceT]]
) -> dict[PlaceT, int]:
    """From the nearest of the starts."""
    steps = dict.fromkeys(starts, 0)
    frontier = list(steps)
    for place in frontier:
        for neighbour in neighbours(place):
            if neighbour not in steps:
                steps[neighbour] = steps[place] + 1
                frontier.append(neighbour)
    return steps


def lowest_costs(
    starts: Iterable[PlaceT], exits: Callable[[PlaceT], Iterable[tuple[PlaceT, int]]]
) -> dict[PlaceT, int]:
    """From the nearest of the starts. An exit is a neighbour and the cost of going there, 0 or more."""
    costs: dict[PlaceT, int] = {}
    # The counter breaks ties in the heap, so places need not be comparable.
    order = count()
    nearest = [(0, next(order), start) for start in starts]
    while nearest:
        cost, _, place = heappop(nearest)
        if place not in costs:
            costs[place] = cost
            for neighbour, more in exits(place):
                if neighbour not in costs:
                    heappush(nearest, (cost + more, next(order), neighbour))
    return costs

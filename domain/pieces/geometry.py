"""Shapes for a board's SVG, where x runs to the right and y runs down."""

from collections.abc import Iterable
from math import cos, radians, sin
from random import Random
from typing import NamedTuple


class Point(NamedTuple):
    """It prints as "x y", which suits a path and a `translate`."""

    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.x} {self.y}"


def polar(radius: float, degrees: float) -> Point:
    """Round the origin, clockwise from straight up, to a tenth of a unit."""
    return Point(round(radius * sin(radians(degrees)), 1), round(-radius * cos(radians(degrees)), 1))


def svg_points(points: Iterable[tuple[float, float]]) -> str:
    """The `points` of a polygon or a polyline."""
    return " ".join(f"{x},{y}" for x, y in points)


def svg_dots(count: int, width: int, height: int, seed: int = 0) -> list[str]:
    """Scattered dots, the same at every drawing. Join them into a path, and give it round line caps."""
    rng = Random(seed)
    return [f"M{rng.randrange(width)} {rng.randrange(height)}h0" for _ in range(count)]

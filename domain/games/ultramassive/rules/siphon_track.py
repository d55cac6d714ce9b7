"""The Siphon Track, and growing in size."""

from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.components.resources import Resource
from domain.games.ultramassive.events.black_hole import SeatEvents, SizeReached
from domain.games.ultramassive.state import BlackHole


def siphon_reach(content: Content, hole: BlackHole) -> int:
    """UM4: the largest size from which the black hole may siphon."""
    return hole.size + content.powers(hole.anomalies).reach


def siphon_options(content: Content, hole: BlackHole) -> list[Resource]:
    return [offered for size in content.sizes[: siphon_reach(content, hole) + 1] for offered in size.siphon]


def grow(content: Content, hole: BlackHole) -> SeatEvents:
    """UM21: a black hole grows as soon as its mass reaches the next size."""
    while hole.size + 1 < len(content.sizes) and hole.mass >= content.sizes[hole.size + 1].mass:
        yield SizeReached(hole.seat, hole.size + 1)

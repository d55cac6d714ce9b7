"""Where things lie on the picture of a black hole, whose centre is the origin."""

from math import radians

from domain.games.ultramassive.components.tokens import SPACES, Channel
from domain.pieces.geometry import Point, polar

FIRST_ANGLE: dict[Channel, int] = {"blue": 222, "pink": 42}
DEGREES_PER_SPACE = 58
OUTER_RADIUS = 200
RADIUS_PER_SPACE = 26
MOUTH = 0.55
CORE = SPACES + 1.4
"""Places along an arm are measured in spaces. An arm runs from its mouth to the core."""


def angle(channel: Channel, place: float) -> float:
    """Clockwise from the right, as SVG rotates."""
    return FIRST_ANGLE[channel] + DEGREES_PER_SPACE * (place - 1)


def point(channel: Channel, place: float, outward: float = 0) -> Point:
    radius = OUTER_RADIUS - RADIUS_PER_SPACE * (place - 1) + outward
    return polar(radius, angle(channel, place) + 90)


def _places(start: float, end: float) -> list[float]:
    steps = max(2, round((end - start) * 8))
    return [start + (end - start) * step / steps for step in range(steps + 1)]


def arm(channel: Channel) -> str:
    """The outline of a channel, as an SVG path that swells from its mouth and tapers into the core."""

    def half_width(place: float) -> float:
        return min(24 - 1.6 * place, 2 + 70 * (place - MOUTH))

    places = _places(MOUTH, CORE + 0.6)
    outer = [point(channel, place, half_width(place)) for place in places]
    inner = [point(channel, place, -half_width(place)) for place in reversed(places)]
    return "M" + "L".join(map(str, outer + inner)) + "Z"


def trail(channel: Channel, start: int, end: int | None) -> str:
    """A stack's way along its channel, from the edge of its space to the edge of another, or to the core."""
    # Neighbouring stacks keep to different sides, so that their trails do not hide each other.
    side = 7 if start % 2 else -7
    places = _places(start + _clearance(start), CORE if end is None else end - 1.3 * _clearance(end))
    return "M" + "L".join(str(point(channel, place, side)) for place in places)


def _clearance(space: int) -> float:
    return 30 / (radians(DEGREES_PER_SPACE) * (OUTER_RADIUS - RADIUS_PER_SPACE * (space - 1)))


def jump(start: Point, end: Point) -> str:
    """A wormhole's way, bowed away from the core and stopping short of both spaces."""
    bow = Point((start.x + end.x) * 0.75, (start.y + end.y) * 0.75)

    def towards_bow(place: Point, share: float) -> Point:
        return Point(round(place.x + (bow.x - place.x) * share), round(place.y + (bow.y - place.y) * share))

    return f"M{towards_bow(start, 0.22)}Q{towards_bow(bow, 0)} {towards_bow(end, 0.25)}"

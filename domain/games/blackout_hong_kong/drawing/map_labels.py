"""Where the map's words go, so that none covers another or a piece. Any content pack's map is laid out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from textwrap import wrap
from typing import NamedTuple

from domain.games.blackout_hong_kong.components import District, Location, MapPoint

WIDTH, HEIGHT = 1010, 1070
SMALL, LARGE = 18, 26
"""Font sizes, in the map's units."""
_DISTRICT_SIZE, _DISTRICT_LINE = 21, 20
_SPOT, _HALO = 23, 33
_NUDGES = range(-30, 31, 6)
_PASSES = 4


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def overlap(self, others: Iterable["Box"]) -> float:
        left, top, right, bottom = self
        return sum(
            (min(right, each.right) - max(left, each.left)) * (min(bottom, each.bottom) - max(top, each.top))
            for each in others
            if each.left < right and left < each.right and each.top < bottom and top < each.bottom
        )


class Label(NamedTuple):
    """A location's name and, on a line under it, any fare."""

    lines: tuple[str, ...]
    size: int
    box: Box

    @property
    def x(self) -> int:
        return round((self.box.left + self.box.right) / 2)

    def baseline(self, line: int) -> int:
        return round(self.box.top + self.size * (line + 0.8))


class Heading(NamedTuple):
    """A district's name, which stands above `at`, and its tiles or houses, which lie below."""

    lines: tuple[str, ...]
    at: MapPoint

    @property
    def boxes(self) -> list[Box]:
        half = max(_width(line, _DISTRICT_SIZE) for line in self.lines) * 0.54
        name = Box(-half, -_DISTRICT_LINE * len(self.lines), half, 3)
        return [name.moved(*self.at), Box(-42, 3, 42, 37).moved(*self.at)]


_OFF_THE_MAP = (
    *(Box(-999, -999, 0, 2000), Box(WIDTH, -999, 2000, 2000)),
    *(Box(0, -999, WIDTH, 0), Box(0, HEIGHT, WIDTH, 2000)),
)


class MapLabels:
    def __init__(self, locations: tuple[Location, ...], districts: tuple[District, ...]) -> None:
        self.places = {place.id: place for place in locations}
        self.pieces = [*_OFF_THE_MAP, *(box for place in locations for box in _pieces(place))]
        self.headings = {district.id: self._heading(district) for district in districts}
        self.heading_boxes = [box for heading in self.headings.values() for box in heading.boxes]
        taken = self.pieces + self.heading_boxes
        self.small = _arranged({place.id: _costed(_ways(place, SMALL), taken) for place in locations})
        # A phone shows few of these at once, so each takes its own best place.
        self.large = {place.id: min(_costed(_ways(place, LARGE), taken))[1] for place in locations}

    def _heading(self, district: District) -> Heading:
        xs, ys = zip(*(self.places[place].at for place in district.ring), strict=True)
        x, y = district.label_at or (sum(xs) // len(xs), sum(ys) // len(ys))
        lines = tuple(wrap(district.name, 8, break_long_words=False)) or ("",)
        near = _near(Box(x, y, x, y), self.pieces)
        nudges = sorted(product(_NUDGES, _NUDGES), key=lambda nudge: nudge[0] ** 2 + nudge[1] ** 2)
        headings = (Heading(lines, (x + right, y + down)) for right, down in nudges)
        return min(headings, key=lambda heading: sum(box.overlap(near) for box in heading.boxes))


@lru_cache(maxsize=16)
def map_labels(locations: tuple[Location, ...], districts: tuple[District, ...]) -> MapLabels:
    return MapLabels(locations, districts)


@lru_cache(maxsize=64)
def target_labels(
    labels: MapLabels, fares: tuple[tuple[str, int], ...], secured: tuple[str, ...]
) -> dict[str, Label]:
    """For the locations where a cube may go, each given with the width of its fare."""
    options = {}
    pieces = labels.pieces + [labels.headings[district].boxes[1] for district in secured]
    for place, fare in fares:
        ways = _costed(_ways(labels.places[place], LARGE, _HALO, fare), pieces)
        # A district's heading can give way, which a piece cannot.
        options[place] = [(cost + way.box.overlap(labels.heading_boxes) / 50, way) for cost, way in ways]
    return _arranged(options)


def _width(text: str, size: int) -> float:
    """A little over what Arial takes."""
    return size * sum(
        0.3 if c in " 'fijlrtI" else 0.88 if c in "mwMW" else 0.72 if c.isupper() else 0.56 for c in text
    )


def _pieces(place: Location) -> Iterator[Box]:
    """The spot, the room for cubes above it, and any crisis centre."""
    yield Box(-_SPOT, -_SPOT, _SPOT, _SPOT).moved(*place.at)
    yield Box(-40, -48, 40, -13).moved(*place.at)
    if place.crisis:
        yield Box(-65, -16, -21, 24).moved(*place.at)


def _ways(place: Location, size: int, gap: int = _SPOT, fare: int = 0) -> Iterator[Label]:
    """The plainest first: on one line, and under the spot."""
    for lines in dict.fromkeys([(place.name,), tuple(wrap(place.name, 9, break_long_words=False))]):
        width = max([fare, *(_width(line, size) for line in lines)]) + 10
        height = size * (len(lines) + bool(fare))
        lefts = [-width / 2 + width * shift / 8 for shift in (0, 1, -1, 2, -2, 3, -3, 4, -4)]
        sides = (gap, -gap - width, -66 - width) if place.crisis else (gap, -gap - width)
        corners = [
            *((left, gap + 1) for left in lefts),
            *product(sides, (-height / 2, -12, 4)),
            *((left, -49 - height) for left in lefts),
        ]
        for left, top in corners:
            yield Label(lines, size, Box(left, top, left + width, top + height).moved(*place.at))


def _near(box: Box, others: Iterable[Box]) -> list[Box]:
    around = Box(box.left - 250, box.top - 180, box.right + 250, box.bottom + 180)
    return [other for other in others if around.overlap([other])]


def _costed(ways: Iterable[Label], taken: Sequence[Box]) -> list[tuple[float, Label]]:
    labels = list(ways)
    near = _near(labels[0].box, taken)
    return [(label.box.overlap(near) + rank / 10, label) for rank, label in enumerate(labels)]


def _arranged(options: dict[str, list[tuple[float, Label]]]) -> dict[str, Label]:
    """Each in turn takes its best place, given where the others are."""
    chosen: dict[str, Label] = {}
    for _ in range(_PASSES):
        for place, ways in options.items():
            others = _near(ways[0][1].box, (label.box for key, label in chosen.items() if key != place))
            chosen[place] = min((cost + way.box.overlap(others), way) for cost, way in ways)[1]
    return chosen

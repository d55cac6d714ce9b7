"""The geometry of the map. The hole is at the origin, and the CHANGE ORBIT zone points straight up."""

from collections import defaultdict
from dataclasses import dataclass
from math import degrees

from domain.games.black_hole_explorer.components import Content, Zone
from domain.games.black_hole_explorer.state import OrbitArc, Ship, ShipStatus
from domain.pieces.geometry import Point, polar

OUTER_EDGE = 380
INNER_EDGE = 92
ROCKET_SPACING = 54
DISC_SPACING = 32
SHIPS_ABREAST = 3


def point(radius: float, angle: float) -> Point:
    """Angles are in degrees from straight up, counterclockwise as the ships fly."""
    return polar(radius, -angle)


@dataclass(frozen=True)
class Ring:
    number: int
    zone: Zone
    squares: int
    event_squares: tuple[int, ...]
    radius: float
    width: float

    def angle(self, square: float) -> float:
        return 360 * square / self.squares

    def centre(self, square: int) -> Point:
        return point(self.radius, self.angle(square))

    @property
    def edges(self) -> tuple[float, float]:
        return self.radius - self.width / 2, self.radius + self.width / 2

    @property
    def dividers(self) -> str:
        inner, outer = self.edges
        angles = (self.angle(square + 0.5) for square in range(self.squares))
        return "".join(f"M{point(inner, angle)}L{point(outer, angle)}" for angle in angles)

    @property
    def gate(self) -> str:
        """The outline of square 0."""
        (inner, outer), half = self.edges, self.angle(0.5)
        return (
            f"M{point(outer, -half)}A{outer} {outer} 0 0 0 {point(outer, half)}"
            f"L{point(inner, half)}A{inner} {inner} 0 0 1 {point(inner, -half)}Z"
        )

    def trail(self, leg: OrbitArc) -> str:
        start = leg.end - min(leg.squares, self.squares)
        arc = f"A{self.radius} {self.radius} 0 0 0 "
        # In two halves, since one arc cannot be a whole circle.
        stops = (start, (start + leg.end) / 2, leg.end)
        return "M" + arc.join(str(point(self.radius, self.angle(square))) for square in stops)


@dataclass(frozen=True)
class ShipMark:
    seat: int
    angle: float
    radius: float
    crowded: bool


def rings(content: Content) -> dict[int, Ring]:
    width = round((OUTER_EDGE - INNER_EDGE) / len(content.orbits), 1)
    return {
        number: Ring(
            number, orbit.zone, orbit.squares, orbit.event_squares, OUTER_EDGE - (number - 0.5) * width, width
        )
        for number, orbit in enumerate(content.orbits, 1)
    }


def ship_marks(by_orbit: dict[int, Ring], ships: list[Ship]) -> list[ShipMark]:
    """Where each flying ship is drawn. Two can share a square as rockets. A crowd is drawn as discs."""
    sharing = defaultdict(list)
    for seat, ship in enumerate(ships):
        if ship.status is ShipStatus.FLYING:
            sharing[ship.orbit, ship.square].append(seat)
    placed = []
    for (orbit, square), seats in sharing.items():
        ring, crowded = by_orbit[orbit], len(seats) > 2
        spacing = DISC_SPACING if crowded else ROCKET_SPACING
        rows = [seats[first : first + SHIPS_ABREAST] for first in range(0, len(seats), SHIPS_ABREAST)]
        for depth, row in enumerate(rows):
            radius = ring.radius + ((len(rows) - 1) / 2 - depth) * spacing
            for place, seat in enumerate(row):
                ahead = degrees(((len(row) - 1) / 2 - place) * spacing / radius)
                placed.append(ShipMark(seat, round(ring.angle(square) + ahead, 1), round(radius, 1), crowded))
    return placed


STARS = [(*point(OUTER_EDGE + 14 + (n * 61 % 170), n * 137.5), 0.8 + n % 4 * 0.45) for n in range(150)]

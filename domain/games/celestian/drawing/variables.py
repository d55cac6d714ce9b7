"""The variables of `board.html`: the board's shapes in SVG units, and what is shown on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import atan2, degrees, hypot

from domain.contract.scene import Scene
from domain.games.celestian.actions import ChooseHome, Move
from domain.games.celestian.components import Board, coordinates, in_hyperspace, quadrant_at, square_at
from domain.games.celestian.drawing.help import HELP, not_offered, ship_help
from domain.games.celestian.rules.moves import HYPERSPACE_LIMIT, is_sacrifice
from domain.games.celestian.rules.set_up import FLEET_SIZE
from domain.games.celestian.state import State, Trail
from domain.pieces.geometry import svg_dots, svg_points
from domain.pieces.words import counted, listed

SECTOR = 100
QUADRANT = SECTOR // 2
CORNER = 23
"""How far a hyperspace square cuts into each of its sectors."""
SHIP_INSET = 28
"""How far a ship in a quadrant stands from the sector's corner, along each axis."""
STARS_PER_SECTOR = 5

Pixel = tuple[int, int]


@dataclass(frozen=True)
class Target:
    move: Move
    kind: str
    label: str
    warning: str | None


@dataclass(frozen=True)
class ShipMark:
    place: str
    seat: int
    label: str
    help: str
    targets: list[Target]
    came_from: str | None
    """If it made its baron's last move."""

    @property
    def scale(self) -> float:
        """Smaller in hyperspace, so that the white square shows around it."""
        return 0.76 if in_hyperspace(self.place) else 0.9


@dataclass(frozen=True)
class SystemMark:
    name: str
    centre: Pixel
    occupier: int | None
    contested: bool
    home_of: int | None
    label: str


@dataclass(frozen=True)
class Arrow:
    start: Pixel
    angle: int
    length: int


class BoardDrawing:
    fleet_size, hyperspace_limit = FLEET_SIZE, HYPERSPACE_LIMIT

    def __init__(self, board: Board, scene: Scene[State]) -> None:
        self.board, self.scene, self.state = board, scene, scene.view
        self.sectors = board.width // 2
        self.size = self.sectors * SECTOR

    # Shapes

    def corner(self, square: str) -> Pixel:
        column, row = coordinates(square)
        return column * SECTOR, self.size - row * SECTOR

    def _inward(self, quadrant: str) -> tuple[Pixel, Pixel]:
        """The corner of the sector that a quadrant lies in, and the way from there to its centre."""
        column, row = coordinates(quadrant)
        return self.corner(self.board.square_touching[quadrant]), (
            -1 if column % 2 else 1,
            1 if row % 2 else -1,
        )

    def centre(self, place: str) -> Pixel:
        if in_hyperspace(place):
            return self.corner(place)
        (x, y), (across, down) = self._inward(place)
        return x + across * SHIP_INSET, y + down * SHIP_INSET

    def outline(self, place: str) -> str:
        if in_hyperspace(place):
            x, y = self.corner(place)
            points = [(x - CORNER, y), (x, y - CORNER), (x + CORNER, y), (x, y + CORNER)]
        else:
            (x, y), (across, down) = self._inward(place)
            shape = [(CORNER, 0), (QUADRANT, 0), (QUADRANT, QUADRANT), (0, QUADRANT), (0, CORNER)]
            points = [(x + across * dx, y + down * dy) for dx, dy in shape]
        return svg_points(points)

    def octagon(self, inset: int) -> str:
        """A sector's outline about its own centre."""
        far, near = QUADRANT - inset, QUADRANT - CORNER - inset // 2
        half = [(-near, -far), (near, -far), (far, -near), (far, near)]
        return svg_points((sign * x, sign * y) for sign, (x, y) in product((1, -1), half))

    def arrow(self, trail: Trail) -> Arrow:
        (x, y), (to_x, to_y) = self.centre(trail.origin), self.centre(trail.target)
        return Arrow((x, y), round(degrees(atan2(to_y - y, to_x - x))), round(hypot(to_x - x, to_y - y)))

    def stars(self) -> list[str]:
        """The starfield, as a path of dots for each of three magnitudes. It is the same every time."""
        dots = svg_dots(STARS_PER_SECTOR * self.sectors**2, self.size, self.size, seed=self.size)
        return ["".join(dots[::9]), "".join(dots[1::3]), "".join(dots[2::3] + dots[3::3])]

    def quadrant_axes(self) -> list[tuple[str, int, Pixel]]:
        """The letter of each column and the number of each row, with the point where the two cross."""
        diagonal = [quadrant_at(line, line) for line in range(self.board.width)]
        return [(place[0], line + 1, self.centre(place)) for line, place in enumerate(diagonal)]

    def square_axes(self) -> list[tuple[str, int, Pixel]]:
        diagonal = [square_at(line, line) for line in range(self.sectors + 1)]
        return [(place[:2], line + 1, self.centre(place)) for line, place in enumerate(diagonal)]

    # What is on them

    def systems_held(self) -> list[int]:
        return [len(self.state.systems(seat)) for seat in range(len(self.state.barons))]

    def score_parts(self) -> dict[str, list[int]]:
        at_home = [
            int(baron.home in self.state.systems(seat)) for seat, baron in enumerate(self.state.barons)
        ]
        others = [held - home for held, home in zip(self.systems_held(), at_home, strict=True)]
        return {"Home system": at_home, "Other systems": others}

    def systems(self) -> list[SystemMark]:
        homes = {baron.home: seat for seat, baron in enumerate(self.state.barons)}
        marks = []
        for name, sector in self.board.systems.items():
            (left, bottom), (right, top) = self.centre(sector[0]), self.centre(sector[-1])
            occupier = self.state.occupiers.get(name)
            contested = occupier is None and any(quadrant in self.state.ships for quadrant in sector)
            if occupier is None:
                status = "contested" if contested else "empty"
            else:
                status = f"occupied by {self.scene.names[occupier]}"
            centre = (left + right) // 2, (bottom + top) // 2
            label = f"{name}, {sector[0]} to {sector[-1]}: {status}"
            marks.append(SystemMark(name, centre, occupier, contested, homes.get(name), label))
        return marks

    def homes_on_offer(self) -> list[tuple[ChooseHome, SystemMark]]:
        choices = self.scene.actions(ChooseHome)
        marks = {mark.name: mark for mark in self.systems()} if choices else {}
        return [(choice, marks[choice.system]) for choice in choices]

    def ships(self) -> list[ShipMark]:
        """The viewer's own come last, so that their targets are drawn over the ships they would capture."""
        moves = self.scene.actions(Move)
        places = sorted(self.state.ships.items(), key=lambda ship: (ship[1] == self.scene.seat, ship[0]))
        return [
            ShipMark(
                place,
                seat,
                f"{self._whose(seat)} ship on {self._spoken(place)}",
                ship_help(self.board, self.state, place),
                [self._target(move, seat) for move in moves if move.origin == place],
                trail.origin if (trail := self.state.barons[seat].trail) and trail.target == place else None,
            )
            for place, seat in places
        ]

    def not_offered(self) -> list[tuple[str, str]]:
        is_to_move = self.scene.actions(Move)
        return list(not_offered(self.board, self.state, self.state.turn)) if is_to_move else []

    def _target(self, move: Move, seat: int) -> Target:
        where = self._spoken(move.target)
        if is_sacrifice(self.state, seat, move):
            return Target(move, "sacrifice", f"Sacrifice on {where}", self._sacrifice_warning(seat))
        if move.target in self.state.ships:
            return Target(move, "capture", f"Capture on {where}", None)
        return Target(move, "jump" if in_hyperspace(move.target) else "step", f"Move to {where}", None)

    def _sacrifice_warning(self, mover: int) -> str:
        losses = [f"{HYPERSPACE_LIMIT + 1} of your ships"]
        for seat, name in enumerate(self.scene.names):
            if seat != mover and (lost := self.state.hyperspace_fleet(seat)):
                losses.append(f"{counted(len(lost), 'ship')} of {name}'s")
        return f"A fifth ship collapses hyperspace. This destroys {listed(losses)}. Make the sacrifice?"

    def _whose(self, seat: int) -> str:
        return "Your" if seat == self.scene.seat else f"{self.scene.names[seat]}'s"

    def _spoken(self, place: str) -> str:
        if in_hyperspace(place):
            return f"{place} in hyperspace"
        return f"{place} in {self.board.system_at[place]}" if place in self.board.system_at else place


def variables(
    board: Board, scene: Scene[State], round_limit: int, goals: Mapping[int, int]
) -> dict[str, object]:
    to_come = {start: goal for start, goal in goals.items() if scene.view.round < start <= round_limit}
    return {
        "drawing": BoardDrawing(board, scene),
        "round_limit": round_limit,
        "goals_to_come": to_come,
        "help": HELP,
    }

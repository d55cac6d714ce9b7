"""The working notes of the planner's search."""

from msgspec import Struct

from domain.games.high_frontier.actions import Lighten
from domain.games.high_frontier.rig import Engine
from domain.games.high_frontier.routes.legs import Leg
from domain.games.high_frontier.rules import flight


class Load(Struct, frozen=True):
    """What a stack weighs as it starts an action, and what it jettisons to get there."""

    spent: int
    wet_mass: int
    lighten: Lighten | None


class Burn(Struct, frozen=True):
    """A space move. With no engine it is the rest of the move that is under way."""

    engine: Engine | None
    acceleration: int


class Label(Struct, frozen=True, gc=False):
    """One way of being somewhere, and how it came about. A label with no `way` has only waited a turn."""

    place: str
    turn: int
    spent: int
    risks: int
    has_moved: bool
    has_landed: bool
    before: "Label | None" = None
    load: Load | None = None
    way: Burn | flight.SurfaceChoice | None = None
    leg: Leg | None = None


class Fronts:
    """The labels worth keeping: none is as late and as dear as another in the same situation."""

    def __init__(self) -> None:
        self.kept: dict[tuple[str, bool, bool], list[tuple[int, int, int]]] = {}

    def admits(self, label: Label) -> bool:
        front = self.kept.setdefault((label.place, label.has_moved, label.has_landed), [])
        cost = (label.turn, label.spent, label.risks)
        for other in front:
            if other[1] <= cost[1] and other <= cost:
                return False
        front.append(cost)
        return True

    def has_beaten(self, label: Label) -> bool:
        cost = (label.turn, label.spent, label.risks)
        front = self.kept.get((label.place, label.has_moved, label.has_landed), ())
        return any(other[1] <= cost[1] and other < cost for other in front)

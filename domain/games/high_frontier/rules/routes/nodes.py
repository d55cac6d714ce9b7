"""The nodes of the planner's search."""

from msgspec import Struct

from domain.games.high_frontier.actions import Lighten
from domain.games.high_frontier.rules import flying
from domain.games.high_frontier.rules.rockets import Engine
from domain.games.high_frontier.rules.routes.legs import Leg


class Load(Struct, frozen=True):
    """What a stack weighs as it starts an action, and what it jettisons to get there."""

    spent: int
    wet_mass: int
    lighten: Lighten | None


class Burn(Struct, frozen=True):
    """A space move. With no engine it is the rest of the move that is under way."""

    engine: Engine | None
    acceleration: int


class SearchNode(Struct, frozen=True, gc=False):
    """One way of being somewhere, and how it came about. With no `way`, the stack only waited a turn."""

    place: str
    turn: int
    spent: int
    risks: int
    has_moved: bool
    has_landed: bool
    before: "SearchNode | None" = None
    load: Load | None = None
    way: Burn | flying.SurfaceChoice | None = None
    leg: Leg | None = None


class BestNodes:
    """The nodes worth keeping: those that no other in the same situation beats on both time and fuel."""

    def __init__(self) -> None:
        self.kept: dict[tuple[str, bool, bool], list[tuple[int, int, int]]] = {}

    def admits(self, node: SearchNode) -> bool:
        front = self.kept.setdefault((node.place, node.has_moved, node.has_landed), [])
        cost = (node.turn, node.spent, node.risks)
        for other in front:
            if other[1] <= cost[1] and other <= cost:
                return False
        front.append(cost)
        return True

    def has_beaten(self, node: SearchNode) -> bool:
        cost = (node.turn, node.spent, node.risks)
        front = self.kept.get((node.place, node.has_moved, node.has_landed), ())
        return any(other[1] <= cost[1] and other < cost for other in front)

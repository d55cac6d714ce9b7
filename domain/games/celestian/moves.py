"""Where a ship may go, and why it may not."""

from msgspec import field

from domain.contract.action import Action
from domain.games.celestian.chart import JUMP_RANGE, Chart, coordinates, in_hyperspace
from domain.games.celestian.state import State


class Move(Action, frozen=True):
    """A whole turn (CE22)."""

    origin: str = field(name="from")
    target: str = field(name="to")


def legal_moves(chart: Chart, state: State, seat: int) -> list[Move]:
    """Never empty while the baron has a ship (CE26): only their own ships bar a quadrant."""
    return [Move(origin, target) for origin in state.fleet(seat) for target in targets(chart, state, origin)]


def targets(chart: Chart, state: State, origin: str) -> list[str]:
    ships = state.ships
    seat = ships[origin]
    # CE3 to CE5, CE23: a quadrant across a line, or one that the square touches. An enemy is no bar.
    places = [quadrant for quadrant in chart.beside[origin] if ships.get(quadrant) != seat]
    if in_hyperspace(origin):
        for lane in chart.lanes[origin]:  # CE6
            for square in lane:
                if square in ships:
                    break
                places.append(square)
    elif (square := chart.square_touching[origin]) not in ships:  # CE2, CE5
        places.append(square)
    return places


def refusal(chart: Chart, state: State, seat: int, move: Move) -> str:
    """The rule that an unlisted move breaks."""
    origin, target = move.origin, move.target
    if origin not in chart or target not in chart:
        return (
            f"That place is not on the board. Quadrants run from a1 to {chart.quadrants[-1]}, "
            f"and hyperspace squares from @a1 to {chart.squares[-1]}."
        )
    if state.ships.get(origin) != seat:
        return f"You have no ship on {origin}."
    if origin == target:
        return "A turn is one move: the ship must go somewhere else."
    if reason := _out_of_reach(chart, origin, target):
        return reason
    if state.ships.get(target) == seat:
        return f"A place holds one ship, and one of yours is on {target}."
    if target in state.ships:
        return f"Nothing is captured in hyperspace, and {target} is taken."
    return "A jump may not pass through another ship."


def _out_of_reach(chart: Chart, origin: str, target: str) -> str | None:
    """The rule that would forbid the move even on an empty board."""
    match in_hyperspace(origin), in_hyperspace(target):
        case False, False if target not in chart.beside[origin]:
            return "In normal space a ship moves one quadrant, across a line and never diagonally."
        case False, True if target != (square := chart.square_touching[origin]):
            return f"A ship enters hyperspace at the square that it touches: from {origin}, that is {square}."
        case True, False if target not in chart.beside[origin]:
            return f"A ship leaves hyperspace to a quadrant that touches its square, and {target} does not."
        case True, True:
            (column, row), (to_column, to_row) = coordinates(origin), coordinates(target)
            if column != to_column and row != to_row:
                return "A jump keeps to one row or one column."
            if abs(to_column - column) + abs(to_row - row) > JUMP_RANGE:
                return f"A jump goes {JUMP_RANGE} squares at most."
    return None

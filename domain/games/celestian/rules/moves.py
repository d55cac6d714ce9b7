"""Where a ship may go, capturing, and the collapse of hyperspace."""

from collections.abc import Iterator

from domain.games.celestian import events
from domain.games.celestian.actions import Move
from domain.games.celestian.components import Board, in_hyperspace
from domain.games.celestian.events import Public
from domain.games.celestian.state import State

HYPERSPACE_LIMIT = 4

FLIGHTS: dict[tuple[bool, bool], type[events.Flight]] = {
    (False, False): events.ShipMoved,
    (False, True): events.HyperspaceEntered,
    (True, True): events.ShipJumped,
    (True, False): events.HyperspaceLeft,
}
"""The kind of move, by whether it starts and ends in hyperspace."""


def legal_moves(board: Board, state: State, seat: int) -> list[Move]:
    """CE26: a baron with a ship always has a move, since only their own ships block a quadrant."""
    return [Move(origin, target) for origin in state.fleet(seat) for target in targets(board, state, origin)]


def targets(board: Board, state: State, origin: str) -> list[str]:
    ships = state.ships
    seat = ships[origin]
    # CE3 to CE5, CE23: a quadrant across a line, or one that the square touches. An enemy may be on it.
    places = [quadrant for quadrant in board.beside[origin] if ships.get(quadrant) != seat]
    if in_hyperspace(origin):
        for lane in board.lanes[origin]:  # CE6
            for square in lane:
                if square in ships:
                    break
                places.append(square)
    elif (square := board.square_touching[origin]) not in ships:  # CE2, CE5
        places.append(square)
    return places


def fly(state: State, seat: int, move: Move) -> Iterator[Public]:
    """CE4, CE23: a ship that is landed on is destroyed."""
    victim = state.ships.get(move.target)
    yield FLIGHTS[in_hyperspace(move.origin), in_hyperspace(move.target)](seat, move.origin, move.target)
    if victim is not None:
        yield events.ShipCaptured(seat, victim, move.target, in_hyperspace(move.origin))


def is_sacrifice(state: State, seat: int, move: Move) -> bool:
    """CE24: whether the move sends one ship too many into hyperspace."""
    enters = in_hyperspace(move.target) and not in_hyperspace(move.origin)
    return enters and len(state.hyperspace_fleet(seat)) >= HYPERSPACE_LIMIT


def collapse_hyperspace(state: State, seat: int) -> Public:
    """CE7: every ship there dies, whoever owns it."""
    doomed = sorted(filter(in_hyperspace, state.ships))
    wrecks = tuple(events.Wreck(state.ships[square], square) for square in doomed)
    return events.HyperspaceCollapsed(seat, wrecks)

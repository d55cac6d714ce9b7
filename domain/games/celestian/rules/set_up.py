"""Setting up."""

from collections.abc import Iterator

from domain.games.celestian import events
from domain.games.celestian.components import Board, System
from domain.games.celestian.events import Public
from domain.games.celestian.rules.occupation import update_occupation
from domain.games.celestian.state import State

FLEET_SIZE = 12


def set_up(board: Board, state: State, homes: list[System]) -> Iterator[Public]:
    """CE1, CE21: a ship in each quadrant of the home system, and in each one next to those."""
    for seat, home in enumerate(homes):
        quadrants = {beside for quadrant in board.systems[home.name] for beside in board.beside[quadrant]}
        yield events.FleetDeployed(seat, home.name, tuple(sorted(quadrants)))
    yield from update_occupation(board, state, board.systems)
    yield events.TurnBegan(seat=0, round=1)

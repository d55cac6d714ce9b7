"""Flying the squares that were rolled."""

from domain.games.black_hole_explorer.events.base import Events
from domain.games.black_hole_explorer.events.flight import DeckRemade, MoveRolled, ShipMoved, Stop
from domain.games.black_hole_explorer.rules import orbits
from domain.games.black_hole_explorer.rules.probes import after_moving
from domain.games.black_hole_explorer.rules.sequence import Context
from domain.games.black_hole_explorer.state import State


def move(context: Context, state: State, dice: tuple[int, ...]) -> Events:
    yield MoveRolled(state.seat, dice, sum(dice))
    yield from fly(context, state)


def fly(context: Context, state: State) -> Events:
    """Fly what is left of the move, as far as the zone if there is a choice to make there (BH23)."""
    ship, turn = state.ship, state.turn
    if not turn.squares_left:
        yield from after_moving(context, state)
        return
    orbit = context.content.orbit(ship.orbit)
    to_choice = orbits.squares_to_choice(context.content, ship)
    squares = min(turn.squares_left, to_choice)
    square = (ship.square + squares) % orbit.squares
    stop: Stop = "plain_square"
    if squares == to_choice:
        stop = "change_orbit_zone"
    elif square in orbit.event_squares and turn.card is None:  # BH7, BH31
        stop = "event_square"
    yield ShipMoved(state.seat, ship.orbit, square, squares, stop)
    if stop == "plain_square":
        yield from after_moving(context, state)
    elif stop == "event_square" and not state.event_decks[orbit.zone]:
        yield DeckRemade(orbit.zone)  # BH31

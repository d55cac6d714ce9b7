"""The order of play: whose turn is next, and what happens to a ship with no energy."""

from dataclasses import dataclass

from domain.contract.game import ROUND_LIMIT
from domain.games.black_hole_explorer.components import Content
from domain.games.black_hole_explorer.events.base import Events
from domain.games.black_hole_explorer.events.flight import DiceTaken, DriftStarted, TurnMissed, TurnStarted
from domain.games.black_hole_explorer.events.mission import RaceEnded
from domain.games.black_hole_explorer.rules import orbits
from domain.games.black_hole_explorer.rules.dice import FREE_DICE
from domain.games.black_hole_explorer.state import ShipStatus, State
from domain.pieces import turn_order

NOBEL_PRIZE, WORMHOLE, ALL_OUT = "nobel_prize", "wormhole", "all_out"


@dataclass(frozen=True)
class Context:
    """What the rules need besides the state."""

    content: Content
    round_limit: int


def next_turn(context: Context, state: State) -> Events:
    racing = state.seats(ShipStatus.FLYING)
    if not racing:
        yield RaceEnded(ALL_OUT, None, state.round)  # BH27
        return
    seat, next_round = turn_order.next_turn(state.seat, state.round, racing) if state.round else (0, 1)
    if next_round <= context.round_limit:
        yield from start_turn(context, state, seat, next_round)
    else:
        yield RaceEnded(ROUND_LIMIT, None, state.round)  # BH29


def start_turn(context: Context, state: State, seat: int, round_number: int) -> Events:
    yield TurnStarted(seat, round_number)
    ship = state.ship
    if not ship.energy:  # BH6, BH24
        yield DriftStarted(seat)
        yield orbits.drop(context.content, state, "no_energy")
    if ship.status is ShipStatus.FALLEN:
        return
    if ship.misses_turn:
        yield TurnMissed(seat)
        yield from next_turn(context, state)
    elif not ship.energy:
        yield DiceTaken(seat, FREE_DICE, energy_spent=0, adrift=True)

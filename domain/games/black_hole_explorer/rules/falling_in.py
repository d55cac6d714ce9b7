"""Falling into the black hole."""

from domain.games.black_hole_explorer.events.base import Events
from domain.games.black_hole_explorer.events.mission import RaceEnded, ShipLost, WormholeFound
from domain.games.black_hole_explorer.rules.sequence import WORMHOLE, Context
from domain.games.black_hole_explorer.state import State

WORMHOLE_ROLL = (6, 6)


def seek_wormhole(context: Context, state: State, dice: tuple[int, ...]) -> Events:
    """BH10: two sixes win through a wormhole. Any other roll loses the ship."""
    if dice == WORMHOLE_ROLL:
        yield WormholeFound(state.seat, dice)
        yield RaceEnded(WORMHOLE, state.seat, state.round)
    else:
        yield ShipLost(state.seat, dice, tuple(state.ship.results))

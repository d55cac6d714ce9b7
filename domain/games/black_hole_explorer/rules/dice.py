"""Choosing how many dice to move by."""

from domain.contract.action import Action
from domain.games.black_hole_explorer.actions import Dock, Move
from domain.games.black_hole_explorer.events.base import Events
from domain.games.black_hole_explorer.events.flight import DiceTaken
from domain.games.black_hole_explorer.rules import orbits
from domain.games.black_hole_explorer.state import State

FREE_DICE = 2
MOST_EXTRA_DICE = 2
DIE_COST = 1


def dice_choices(state: State) -> list[Action]:
    """BH4, BH22: two dice are free, and up to two more are bought with energy before the roll."""
    affordable = min(MOST_EXTRA_DICE, state.ship.energy // DIE_COST)
    moves: list[Action] = [Move(extra) for extra in range(affordable + 1)]
    return [Dock(), *moves] if orbits.may_dock(state.ship) else moves


def take_dice(state: State, extra: int) -> Events:
    yield DiceTaken(state.seat, FREE_DICE + extra, extra * DIE_COST, adrift=False)

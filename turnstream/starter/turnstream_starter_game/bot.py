"""The standard bot. It plays the action with the highest rating."""

from collections.abc import Sequence

from turnstream import Action

from .actions import Roll, Stand
from .components import Content
from .state import State


def rate(content: Content, state: State, seat: int, actions: Sequence[Action]) -> list[float]:
    """Roll while most faces are safe, or while a rival who stands is surely ahead."""
    total, target = state.hands[seat].total, content.target
    shown = [sum(hand.dice) for hand in state.hands if hand.standing]
    wanted = Roll() if target - total > 3 or any(total <= each < target for each in shown) else Stand()
    return [float(action == wanted) for action in actions]

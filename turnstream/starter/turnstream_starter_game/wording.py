"""Prompts, labels and refusals."""

from turnstream import Action

from .actions import Roll
from .components import Content
from .state import State


def prompt(content: Content, state: State, seat: int) -> str:
    return f"You have {state.hands[seat].total}, and the target is {content.target}."


def label(action: Action) -> str:
    return "Roll another die" if action == Roll() else "Stand"


def why_not(content: Content) -> str:
    return f"You may not roll once your open dice make {content.target}."

"""Tokens, the stacks that they form, and the spaces of a channel."""

from typing import Literal

Star = Literal["blue_giant", "supergiant", "primordial_black_hole"]
Anti = Literal["major_antimatter", "minor_antimatter"]
Token = Star | Anti
Channel = Literal["blue", "pink"]

Stack = int | Anti
"""What a space holds: so many solar masses of matter, or one antimatter token."""
Lane = tuple[Stack, ...]
"""What lies on each space of one channel, outermost first."""

CHANNELS: tuple[Channel, ...] = ("blue", "pink")
OTHER: dict[Channel, Channel] = {"blue": "pink", "pink": "blue"}

EMPTY = 0
SPACES = 5
ENTRY = 1
WORMHOLE = 2
RIFT = 3
FULL_STACK = 8
EMPTY_LANE: Lane = (EMPTY,) * SPACES

STACK_OF: dict[Token, Stack] = {
    "blue_giant": 2,
    "supergiant": 3,
    "primordial_black_hole": 4,
    "major_antimatter": "major_antimatter",
    "minor_antimatter": "minor_antimatter",
}
MAJOR_ANTIMATTER_MASS = 4

TOKEN_NAMES: dict[Token, str] = {
    "blue_giant": "Blue Giant",
    "supergiant": "Supergiant",
    "primordial_black_hole": "Primordial Black Hole",
    "major_antimatter": "Major Antimatter",
    "minor_antimatter": "Minor Antimatter",
}


def mass_of(stack: Stack) -> int:
    """UM1: matter pays its own mass, Major Antimatter pays 4, and Minor Antimatter pays none."""
    if isinstance(stack, int):
        return stack
    return MAJOR_ANTIMATTER_MASS if stack == "major_antimatter" else 0


def counters_of(stack: Stack) -> int:
    """UM1: only Minor Antimatter pays a Discovery Counter."""
    return int(stack == "minor_antimatter")


def stack_name(stack: Stack) -> str:
    return f"a stack of {stack}" if isinstance(stack, int) else f"a {TOKEN_NAMES[stack]}"


def is_antimatter(stack: Stack) -> bool:
    return isinstance(stack, str)

"""Tokens, stacks, and how they move along a channel."""

from functools import cache, lru_cache
from typing import Literal

from msgspec import Struct

Star = Literal["blue_giant", "supergiant", "primordial_black_hole"]
Anti = Literal["major_antimatter", "minor_antimatter"]
Token = Star | Anti
Channel = Literal["blue", "pink"]

Stack = int | Anti
"""What a space holds: so many solar masses of matter, or one antimatter token."""
Lane = tuple[Stack, ...]
"""A channel's spaces, outermost first."""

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


class Move(Struct, frozen=True):
    """One stack's part in an orbit. With no `end`, it is absorbed `by` the black hole or the Rift."""

    stack: Stack
    start: int
    end: int | None
    by: Literal["black_hole", "rift"] | None = None


def mass_of(stack: Stack) -> int:
    """UM1."""
    if isinstance(stack, int):
        return stack
    return MAJOR_ANTIMATTER_MASS if stack == "major_antimatter" else 0


def counters_of(stack: Stack) -> int:
    """UM1."""
    return int(stack == "minor_antimatter")


def stack_name(stack: Stack) -> str:
    return f"a stack of {stack}" if isinstance(stack, int) else f"a {TOKEN_NAMES[stack]}"


def is_antimatter(stack: Stack) -> bool:
    return isinstance(stack, str)


def meeting(arriving: Stack, resting: Stack) -> Stack | None:
    """UM5, UM23. What is left when one stack lands on another, or None if they may not meet."""
    if resting == EMPTY:
        return arriving
    if isinstance(arriving, int) and isinstance(resting, int):
        return arriving + resting if arriving + resting <= FULL_STACK else None
    if is_antimatter(arriving) and is_antimatter(resting):
        return None
    return EMPTY


@cache
def placing(token: Token, resting: Stack) -> Stack | None:
    """UM2, UM5. As `meeting`, but nothing is ever placed on antimatter."""
    return None if is_antimatter(resting) else meeting(STACK_OF[token], resting)


@lru_cache(maxsize=1 << 14)
def orbit(lane: Lane, spaces: int) -> tuple[Move, ...]:
    """UM3, UM6, UM22. Every stack's move, innermost first."""
    return tuple(
        _move(stack, start, start + spaces) for start in range(SPACES, 0, -1) if (stack := lane[start - 1])
    )


def _move(stack: Stack, start: int, end: int) -> Move:
    if end > SPACES:
        return Move(stack, start, None, "black_hole")
    if end == RIFT and is_antimatter(stack):
        return Move(stack, start, None, "rift")
    return Move(stack, start, end)

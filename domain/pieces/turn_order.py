"""Whose turn comes next."""

from collections.abc import Sequence


def clockwise(first: int, players: int) -> list[int]:
    """Every seat once, from `first`, which may be past the last seat."""
    return [(first + step) % players for step in range(players)]


def next_turn(seat: int, round_number: int, playing: Sequence[int]) -> tuple[int, int]:
    """The seat and the round that follow a turn. Each round goes through `playing` from its lowest seat."""
    later = [other for other in playing if other > seat]
    return (min(later), round_number) if later else (min(playing), round_number + 1)

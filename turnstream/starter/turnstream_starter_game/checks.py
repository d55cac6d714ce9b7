"""Invariants. `turnstream check-game` tests them at each step of its matches."""

from collections.abc import Iterator

from .state import State


def faults(state: State) -> Iterator[str]:
    if max(state.points) > state.rounds_played:
        yield "A seat has more points than rounds were played."

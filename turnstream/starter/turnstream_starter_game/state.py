"""The records of a match. Only events change a state."""

from typing import Annotated

from turnstream import Meta, Options, Struct


class Content(Struct, frozen=True, forbid_unknown_fields=True):
    target: Annotated[int, Meta(ge=7, le=30)]


class MatchOptions(Options, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=20, title="Rounds")] = 5


class Hand(Struct):
    secret: int | None
    dice: list[int]
    standing: bool = False

    @property
    def total(self) -> int:
        return (self.secret or 0) + sum(self.dice)


class State(Struct):
    hands: list[Hand]
    points: list[int]
    last_totals: tuple[int, ...] = ()
    rounds_played: int = 0
    rolling: int | None = None
    """The seat whose open die is due."""


class SeatView(Struct):
    hand: Hand
    """Its `secret` is None for all who may not see it."""
    points: int
    last_total: int | None


class View(Struct):
    round: int
    rounds: int
    turn: int | None
    seats: list[SeatView]

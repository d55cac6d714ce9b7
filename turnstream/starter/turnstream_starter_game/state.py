"""The state of a match. Only events change it."""

from turnstream import Struct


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

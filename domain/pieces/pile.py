"""A deck or a bag that is never shuffled ahead, so that it has no order to leak."""

from bisect import insort
from collections.abc import Iterable, Sequence
from random import Random

from msgspec import Struct

from domain.contract.chance import Draw


class Pile(Struct):
    """`undrawn` is kept sorted. `bottom` is a queue in known order, drawn once `undrawn` is empty."""

    undrawn: list[str] = []
    bottom: list[str] = []
    discards: list[str] = []

    def __len__(self) -> int:
        return len(self.undrawn) + len(self.bottom)

    def draw(self, purpose: str, seat: int | None = None, count: int = 1) -> Draw:
        """The chance of drawing up to `count` undrawn items or, with none left, the first of the queue."""
        items = tuple(self.undrawn or self.bottom[:1])
        return Draw(purpose, items, seat, min(count, len(items)))

    def add(self, items: Iterable[str]) -> None:
        for item in items:
            insort(self.undrawn, item)

    def take(self, items: Iterable[str]) -> None:
        for item in items:
            (self.undrawn if item in self.undrawn else self.bottom).remove(item)

    def reuse_discards(self) -> None:
        self.add(self.discards)
        self.discards = []

    def redeal(self, hands: Sequence[list[str]], rng: Random) -> None:
        """For `Game.redraw`: put these hands back, and fill each again, sorted and in place."""
        self.undrawn = sorted(self.undrawn + [item for hand in hands for item in hand])
        for hand in hands:
            hand[:] = sorted(self.undrawn.pop(rng.randrange(len(self.undrawn))) for _ in hand)

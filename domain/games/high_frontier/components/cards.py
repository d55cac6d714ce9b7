"""Cards and crews."""

from fractions import Fraction
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from domain.games.high_frontier.components.map import Spectral
from domain.pieces.components import Component, Id, Name

DeckName = Literal["thruster", "robonaut", "refinery", "generator", "reactor", "radiator"]
DECKS: tuple[DeckName, ...] = get_args(DeckName)
SUPPORT_DECKS: tuple[DeckName, ...] = ("generator", "reactor", "radiator")

Small = Annotated[int, Meta(ge=0, le=20)]


class Thruster(Component, frozen=True):
    thrust: Small
    consumption: Fraction
    """Fuel steps for each burn."""
    afterburner: Small | None = None
    """Fuel steps to light it, if there is one."""

    def __post_init__(self) -> None:
        if not 0 <= self.consumption <= 99 or self.consumption.denominator > 100:
            raise ValueError("a thruster's consumption is from 0 to 99, in hundredths at the finest")


class Side(Component, frozen=True):
    """One face of a card. `generator` and `reactor` are the grades of support that it needs."""

    name: Name
    mass: Small
    hardness: Small
    thruster: Thruster | None = None
    isru: Small | None = None
    buggy: bool = False
    raygun: bool = False
    solar: bool = False
    generator: Small = 0
    reactor: Small = 0
    heat: Small = 0
    output: Small = 0
    cooling: Small = 0

    @property
    def needs(self) -> tuple[tuple[DeckName, int], ...]:
        grades: tuple[tuple[DeckName, int], ...] = (("generator", self.generator), ("reactor", self.reactor))
        return tuple(need for need in grades if need[1])


class Card(Component, frozen=True):
    id: Id
    deck: DeckName
    spectral: Spectral
    white: Side
    black: Side

    def __post_init__(self) -> None:
        for side in (self.white, self.black):
            if self.deck == "thruster" and side.thruster is None:
                raise ValueError(f"{side.name} is in the thruster deck, so it needs a `thruster`")
            if (self.deck == "robonaut") != (side.isru is not None):
                raise ValueError(f"{side.name}: robonauts have an `isru`, and other decks do not")


class Crew(Component, frozen=True):
    id: Id
    side: Side


class Part(Struct, frozen=True, order=True, cache_hash=True):
    """A card in a stack, with the side that it shows."""

    card: str
    black: bool = False

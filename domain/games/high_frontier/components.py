"""The content pack: cards, crews, VP tokens and the map."""

from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from domain.games.high_frontier.chart import Chart, Spectral
from domain.pieces.components import Component, Id, Name, require_unique

DeckName = Literal["thruster", "robonaut", "refinery", "generator", "reactor", "radiator"]
DECKS: tuple[DeckName, ...] = get_args(DeckName)
SUPPORT_DECKS: tuple[DeckName, ...] = ("generator", "reactor", "radiator")
MAX_PLAYERS = 5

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


def reserve_crew(seat: int) -> str:
    """The id of a seat's plain crew. No id in a pack holds an underscore."""
    return f"reserve_{seat}"


class Content(Component, frozen=True, eq=False, dict=True):
    """Packs compare by identity, so that they can key a cache."""

    map: Chart
    cards: tuple[Card, ...]
    crews: Annotated[tuple[Crew, ...], Meta(min_length=MAX_PLAYERS)]
    reserve_crew: Side
    tokens: tuple[Annotated[int, Meta(ge=1, le=99)], ...]

    def __post_init__(self) -> None:
        require_unique([card.id for card in self.cards] + [crew.id for crew in self.crews], "the cards")

    @cached_property
    def card(self) -> dict[str, Card]:
        """The cards of the six decks. Crews are not among them."""
        return {card.id: card for card in self.cards}

    @cached_property
    def white(self) -> dict[str, Side]:
        """The white side of every card and crew."""
        return (
            {card.id: card.white for card in self.cards}
            | {crew.id: crew.side for crew in self.crews}
            | {reserve_crew(seat): self.reserve_crew for seat in range(MAX_PLAYERS)}
        )

    @cached_property
    def kind(self) -> dict[str, DeckName | Literal["crew"]]:
        return {card: self.card[card].deck if card in self.card else "crew" for card in self.white}

    def side(self, part: Part) -> Side:
        return self.card[part.card].black if part.black else self.white[part.card]

    def is_crew(self, card: str) -> bool:
        return self.kind[card] == "crew"

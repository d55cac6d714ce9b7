"""The whole content pack: cards, crews, VP tokens and the map."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from domain.games.high_frontier.components.cards import Card, Crew, DeckName, Part, Side
from domain.games.high_frontier.components.map import SpaceMap
from domain.pieces.components import Component, require_unique

MAX_PLAYERS = 5


def reserve_crew(seat: int) -> str:
    """The id of a seat's reserve crew. It cannot clash, since a pack's ids have no underscore."""
    return f"reserve_{seat}"


class Content(Component, frozen=True, eq=False, dict=True):
    """Packs compare by identity, so that one can be a cache key."""

    map: SpaceMap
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

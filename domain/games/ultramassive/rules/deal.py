"""Filling the hands, and dealing the draft's two sets."""

from domain.contract.chance import Draw
from domain.games.ultramassive.components.pack import DRAFT_SETS, HAND_SIZE, Content
from domain.games.ultramassive.events.base import Events
from domain.games.ultramassive.events.whole_table import CardsDrawn, DiscardsReshuffled, DraftDealt
from domain.games.ultramassive.state import State


def next_draw(content: Content, state: State) -> Draw:
    """UM25, UM26: hands are filled in seat order. Then both draft sets come from the whole pool."""
    for seat, hand in enumerate(state.hands):
        if len(hand) < HAND_SIZE:
            return state.deck.draw("a hand", seat, HAND_SIZE - len(hand))
    return Draw("the draft", content.draft_pool, count=DRAFT_SETS * (len(state.holes) + 1))


def deal(state: State, draw: Draw, items: tuple[str, ...]) -> Events:
    if draw.seat is None:
        each = len(items) // DRAFT_SETS
        yield DraftDealt((items[:each], items[each:]))
    else:
        yield CardsDrawn(draw.seat, items)
        yield from restock(state)


def restock(state: State) -> Events:
    """UM26: when the deck runs out during the deal, the discards become the new deck."""
    if not state.deck and any(len(hand) < HAND_SIZE for hand in state.hands):
        yield DiscardsReshuffled(len(state.deck.discards))

"""The Earth actions: income, research and boost (HF1 to HF4)."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import inf

from domain.contract.action import Action
from domain.games.high_frontier.actions import Boost, Research, SellCard, TakeIncome
from domain.games.high_frontier.components.cards import DECKS, SUPPORT_DECKS, DeckName
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.events.earth_actions import (
    AuctionOpened,
    CardBoosted,
    CardSold,
    IncomeTaken,
    PenaltyPaid,
)
from domain.games.high_frontier.rules import auction, stacks
from domain.games.high_frontier.state import EarthAction, State, Turn, required

INCOME = 2
SALE_PRICES = (3, 2, 1)

EarthChoice = TakeIncome | SellCard | Research | Boost

LOTS = tuple(
    Research(deck, supports)
    for deck in DECKS
    for count in range(len(SUPPORT_DECKS) + 1)
    for supports in combinations([other for other in SUPPORT_DECKS if other != deck], count)
)


def _is_under_way(turn: Turn, kind: EarthAction) -> bool:
    return turn.earth_action == kind and turn.earth_action_open


def may_boost(turn: Turn) -> bool:
    return turn.earth_action is None or _is_under_way(turn, "boost")


def may_sell(turn: Turn) -> bool:
    return _is_under_way(turn, "income") and turn.cards_sold < len(SALE_PRICES)


def actions(content: Content, state: State) -> Iterator[Action]:
    turn, player = state.turn, state.active
    if turn.earth_action is None:
        yield TakeIncome()
        yield from _lots(content, state)
    if may_sell(turn):
        yield from (SellCard(card) for card in player.hand if not content.is_crew(card))
    if may_boost(turn):
        for number in stacks.receivers(player, content.map.home):
            most = min(player.water, stacks.room(content, player.stacks.get(number)))
            yield from (Boost(card, number) for card in player.hand if content.white[card].mass <= most)


def _lots(content: Content, state: State) -> tuple[Research, ...]:
    held = [content.kind[card] for card in state.active.cards]
    penalties = tuple([held.count(deck) if state.decks[deck].top else None for deck in DECKS])
    return _affordable_lots(penalties, min(state.active.water, len(held)))


@lru_cache(maxsize=8192)
def _affordable_lots(penalties: tuple[int | None, ...], water: int) -> tuple[Research, ...]:
    """An empty deck has None for its penalty."""
    cost = {deck: fine for deck, fine in zip(DECKS, penalties, strict=True) if fine is not None}
    return tuple(lot for lot in LOTS if sum([cost.get(deck, inf) for deck in decks_of(lot)]) <= water)


def decks_of(lot: Research) -> tuple[DeckName, ...]:
    return (lot.deck, *lot.supports)


def play(content: Content, state: State, action: EarthChoice) -> Events:
    seat = state.turn.seat
    match action:
        case TakeIncome():
            yield IncomeTaken(seat, INCOME)
        case SellCard(card):
            yield CardSold(seat, card, content.card[card].deck, SALE_PRICES[state.turn.cards_sold])
        case Research():
            decks = decks_of(action)
            yield AuctionOpened(seat, decks, tuple(required(state.decks[deck].top) for deck in decks))
            if fine := auction.penalty(content, state.active, decks):
                yield PenaltyPaid(seat, fine)
        case Boost(card, stack):
            yield CardBoosted(seat, card, stack, content.map.home, content.white[card].mass)

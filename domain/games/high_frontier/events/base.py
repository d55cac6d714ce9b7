"""What the events share."""

from collections.abc import Iterable, Iterator

from domain.contract.event import Event, PrivateEvent, PublicEvent
from domain.games.high_frontier.components import Content, Part
from domain.games.high_frontier.state import STACK_NAMES, State
from domain.pieces.words import listed, who

Public = PublicEvent[State, Content]
Private = PrivateEvent[State, Content]
Events = Iterator[Event[State, Content]]


def stack_of(seat: int, number: int) -> str:
    return f"{who(seat)}'s {STACK_NAMES[number]}"


def card_names(content: Content, cards: Iterable[str]) -> str:
    return listed(content.white[card].name for card in cards)


def part_names(content: Content, parts: Iterable[Part]) -> str:
    return listed(content.side(part).name for part in parts)


def return_to_hand(state: State, seat: int, number: int, parts: Iterable[Part]) -> None:
    player = state.players[seat]
    for part in parts:
        player.stacks[number].remove(part.card)
        player.hand.append(part.card)

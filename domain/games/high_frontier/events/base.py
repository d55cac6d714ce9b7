"""What the events share."""

from collections.abc import Iterable, Iterator

from domain.contract.event import Event, PrivateEvent, PublicEvent
from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.state import State

Public = PublicEvent[State, Content]
Private = PrivateEvent[State, Content]
Events = Iterator[Event[State, Content]]


def return_to_hand(state: State, seat: int, number: int, parts: Iterable[Part]) -> None:
    player = state.players[seat]
    for part in parts:
        player.stacks[number].remove(part.card)
        player.hand.append(part.card)

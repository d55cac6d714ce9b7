"""What the events share."""

from collections.abc import Iterator

from domain.contract.event import Event, PublicEvent
from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.state import State

Public = PublicEvent[State, Content]

Events = Iterator[Event[State, Content]]

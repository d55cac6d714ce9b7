"""What the events share."""

from collections.abc import Iterator
from typing import Literal

from domain.contract.event import Event, PublicEvent
from domain.games.black_hole_explorer.components import Content
from domain.games.black_hole_explorer.state import State

Events = Iterator[Event[State, Content]]
Public = PublicEvent[State, Content]
Cause = Literal["choice", "no_energy", "card"]


class SeatEvent(Public, frozen=True):
    seat: int

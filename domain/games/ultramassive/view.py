"""What a viewer sees. Only hands and the deck are secret."""

from copy import copy

from msgspec import Struct

from domain.contract.event import Viewer
from domain.games.ultramassive.state import BlackHole, DraftOffer, State, StepName


class PlayerView(Struct):
    hole: BlackHole
    cards: int
    hand: list[str] | None
    asked: bool


class View(Struct):
    step: StepName
    round: int
    starter: int
    players: list[PlayerView]
    draft: list[list[DraftOffer]]
    deck: int
    discards: list[str]


def view_of(state: State, viewer: Viewer, asked: list[int]) -> View:
    players = [
        PlayerView(copy(hole), len(hand), list(hand) if viewer.sees(hole.seat) else None, hole.seat in asked)
        for hole, hand in zip(state.holes, state.hands, strict=True)
    ]
    draft = [[copy(offer) for offer in offers] for offers in state.draft]
    return View(
        state.step, state.round, state.starter, players, draft, len(state.deck), [*state.deck.discards]
    )

"""What a player can do."""

from domain.contract.action import Action
from domain.games.ultramassive.components.resources import Resource
from domain.games.ultramassive.components.tokens import Channel, Token


class Draft(Action, frozen=True):
    option: str


class PlaceToken(Action, frozen=True):
    token: Token
    channel: Channel
    space: int


class OrbitChannel(Action, frozen=True):
    channel: Channel
    spaces: int


class ActivateWormhole(Action, frozen=True):
    channel: Channel
    """The channel that the stack leaves."""


class SiphonResource(Action, frozen=True):
    resource: Resource


class LoseResource(Action, frozen=True):
    """Lose a resource that has no legal place just now, rather than make room for it first."""

    resource: Resource


class PlayCard(Action, frozen=True):
    card: str


class Empower(Action, frozen=True):
    pass


class BuyAnomaly(Action, frozen=True):
    anomaly: str


class EndTurn(Action, frozen=True):
    pass

"""What a player can do. The step that offers each action is in `rules/`."""

from domain.contract.action import Action
from domain.games.blackout_hong_kong.components import Good, Level, Resource


class EndTurn(Action, frozen=True):
    pass


class ReclaimCube(Action, frozen=True):
    resource: Resource


class Forgo(Action, frozen=True):
    pass


class PlaceCube(Action, frozen=True):
    location: str


class UseAbility(Action, frozen=True):
    card: str
    offer: int | None = None
    batteries: tuple[Good, ...] = ()
    """The resources of the offer's price that batteries stand in for."""


class Recover(Action, frozen=True):
    card: str


class PlanCard(Action, frozen=True):
    card: str
    slot: int


class SealPlan(Action, frozen=True):
    pass


class Procure(Action, frozen=True):
    card: str
    resource: Good


class MeetGoal(Action, frozen=True):
    card: str
    goal: int = 0
    batteries: tuple[Good, ...] = ()
    """The resources of the price that batteries stand in for."""


class ClosePlan(Action, frozen=True):
    card: str


class ScoutDistrict(Action, frozen=True):
    district: str


class JoinTeam(Action, frozen=True):
    card: str


class SendTeam(Action, frozen=True):
    tile: str
    challenge: Level


class BuyCard(Action, frozen=True):
    card: str


class CleanUp(Action, frozen=True):
    gps: int = 0
    """The pairs of water to trade. The rest is sold for money."""
    discard: str | None = None


class PlaceHouse(Action, frozen=True):
    house: str


class Refresh(Action, frozen=True):
    slot: int

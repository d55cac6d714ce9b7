"""What "Since your last move" leaves out, and what it marks on the board."""

from collections.abc import Iterable

from domain.contract.event import Notice
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.base import PhaseBegan, TurnEnded
from domain.games.blackout_hong_kong.events.clean_up import CleanUpChosen, RowsTrimmed
from domain.games.blackout_hong_kong.events.deploy import PlanRevealed
from domain.games.blackout_hong_kong.events.new_objectives import (
    BuyingEnded,
    DiscardsReused,
    PurchasePassed,
    RowFilled,
)
from domain.games.blackout_hong_kong.events.plan import PlanSealed, ResourceDiceRolled, SlotFilled
from domain.games.blackout_hong_kong.events.refresh import RefreshDeclined
from domain.games.blackout_hong_kong.events.rewards import CubeReclaimed, RewardTaken
from domain.games.blackout_hong_kong.events.scout import TilesLookedAt
from domain.games.blackout_hong_kong.events.search_team import (
    CardInjured,
    TeamJoined,
    TeamSent,
    TileProbed,
    TilesTurnedUp,
    TileTaken,
)
from domain.games.blackout_hong_kong.events.set_up import (
    DeckFormed,
    EmergencyPlanDealt,
    PlayerEquipped,
    StartingVolunteersDealt,
    TilesStacked,
)

ROUTINE_EVENTS = (
    *(TilesStacked, DeckFormed, PlayerEquipped, PhaseBegan, TurnEnded, BuyingEnded),
    # Nothing came of these.
    *(PlanSealed, PurchasePassed, RefreshDeclined),
    # The board shows these.
    *(StartingVolunteersDealt, EmergencyPlanDealt, RowFilled, RowsTrimmed, DiscardsReused, TilesTurnedUp),
    # Another event tells what came of each of these.
    *(SlotFilled, PlanRevealed, CubeReclaimed, TilesLookedAt, TeamJoined, CleanUpChosen),
)


def own_key(seat: int, piece: str) -> str:
    """Players have cards of the same id, and cubes at the same location."""
    return f"{seat}:{piece}"


def keys_of(notice: Notice[Content], texts: Iterable[str]) -> list[str]:
    """`texts` are those in the notice's fields."""
    match notice:
        case TilesStacked() | DeckFormed() | PlayerEquipped() | PhaseBegan():
            return []
        case ResourceDiceRolled(faces):
            return [f"die:{colour}" for colour in faces]
        case RewardTaken(seat, source, reward):
            return [own_key(seat, piece) for piece in (source, *reward.resources)]
        case CardInjured(seat, card):
            return [own_key(seat, card), own_key(seat, "injury")]
        case TeamSent(seat, challenge=level):
            return [own_key(seat, f"challenge:{level}")]
        case TileTaken(seat, district, face_up=True):
            return [own_key(seat, "tile:up"), district]
        case TileTaken(seat, district) | TileProbed(seat, district):
            return [own_key(seat, "tile:down"), district]
    owner = getattr(notice, "seat", None)
    places = (getattr(notice, field, None) for field in ("district", "location"))
    if owner is None:
        return list(texts)
    return [*(own_key(owner, text) for text in texts), *filter(None, places)]

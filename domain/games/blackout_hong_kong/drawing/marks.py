"""What "Since your last move" leaves out, and what it marks on the board."""

from collections.abc import Iterable

from domain.contract.event import Notice
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.abilities import CheckmarkUsed
from domain.games.blackout_hong_kong.events.base import PhaseBegan, TurnEnded
from domain.games.blackout_hong_kong.events.clean_up import CleanUpChosen, RowsTrimmed
from domain.games.blackout_hong_kong.events.deploy import SpecialistDeployed, VolunteerDeployed
from domain.games.blackout_hong_kong.events.new_objectives import BuyingEnded
from domain.games.blackout_hong_kong.events.plan import ResourceDiceRolled, SlotFilled
from domain.games.blackout_hong_kong.events.refresh import RefreshChosen
from domain.games.blackout_hong_kong.events.rewards import RewardTaken
from domain.games.blackout_hong_kong.events.scout import TilesLookedAt
from domain.games.blackout_hong_kong.events.search_team import TeamJoined
from domain.games.blackout_hong_kong.events.set_up import DeckFormed, PlayerEquipped, TilesStacked

ROUTINE_EVENTS = (
    *(TilesStacked, DeckFormed, PlayerEquipped, PhaseBegan, TurnEnded, BuyingEnded, RowsTrimmed),
    # Another event tells what came of each of these.
    *(SlotFilled, VolunteerDeployed, SpecialistDeployed, CheckmarkUsed),
    *(TilesLookedAt, TeamJoined, CleanUpChosen, RefreshChosen),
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
    owner, district = getattr(notice, "seat", None), getattr(notice, "district", None)
    if owner is None:
        return list(texts)
    return [*(own_key(owner, text) for text in texts), *filter(None, [district])]

"""A player's long turn in short. What scored comes first, since a small screen cuts off the end."""

from collections.abc import Iterator, Sequence

from domain.contract.event import Notice
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.abilities import CardRecovered
from domain.games.blackout_hong_kong.events.cubes import CubePlaced
from domain.games.blackout_hong_kong.events.ending import FinalScoreCounted
from domain.games.blackout_hong_kong.events.new_objectives import CardBought
from domain.games.blackout_hong_kong.events.objectives import CardCompleted, GoalMarked
from domain.games.blackout_hong_kong.events.payment import TransportBought
from domain.games.blackout_hong_kong.events.plan import ResourceDiceRolled
from domain.games.blackout_hong_kong.events.refresh import HandRefreshed
from domain.games.blackout_hong_kong.events.rewards import RewardTaken
from domain.games.blackout_hong_kong.events.scout import DistrictScouted
from domain.games.blackout_hong_kong.events.search_team import TileProbed, TileTaken, UnseenTileProbed
from domain.games.blackout_hong_kong.events.secure_districts import DistrictSecured
from domain.pieces.words import listed, who

# In the order in which they are told.
HEADLINE_EVENTS = (
    *(FinalScoreCounted, DistrictSecured, TransportBought, CardCompleted),
    *(DistrictScouted, TileTaken, TileProbed, UnseenTileProbed, CardBought, HandRefreshed),
    *(GoalMarked, CubePlaced, ResourceDiceRolled),
)
_Gain = RewardTaken | CardRecovered


def is_headline(notice: Notice[Content]) -> bool:
    if isinstance(notice, RewardTaken):
        return notice.reward.vp > 0
    return isinstance(notice, (CardRecovered, *HEADLINE_EVENTS))


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> Iterator[str]:
    if gains := [each for each in notices if isinstance(each, _Gain)]:
        yield _scoring(content, gains)
    for kind in HEADLINE_EVENTS:
        match alike := [each for each in notices if isinstance(each, kind)]:
            case [GoalMarked(seat), _, *_]:
                yield f"{who(seat)} meets {len(alike)} goals."
            case [CubePlaced(seat), _, *_]:
                places = (content.location[each.location].name for each in alike if type(each) is CubePlaced)
                yield f"{who(seat)} places cubes at {listed(places)}."
            case [DistrictSecured(), _, *_]:
                yield from _securing(content, [each for each in alike if isinstance(each, DistrictSecured)])
            case [CardBought(seat), _, *_]:
                bought = (content.card[each.card].name for each in alike if type(each) is CardBought)
                yield f"{who(seat)} buys {listed(bought)}."
            case [ResourceDiceRolled(), *_]:
                rolls = (each.faces for each in alike if type(each) is ResourceDiceRolled)
                faces = {die: good for roll in rolls for die, good in roll.items()}
                yield f"The dice show {listed(faces.values())}."
            case [TransportBought(seat), *_]:
                spent = sum(each.vp for each in alike if type(each) is TransportBought)
                yield f"{who(seat)} spends {spent} VP on transport."
            case [FinalScoreCounted(seat, score)]:
                added = score.card_vp + score.tile_vp + score.money_vp
                yield f"{who(seat)} adds {added} VP in the final count."
            case _:
                yield from (each.sentence(content) for each in alike)


def _securing(content: Content, secured: Sequence[DistrictSecured]) -> Iterator[str]:
    totals = map(sum, zip(*(each.vp for each in secured), strict=True))
    yield f"Districts bring {listed(f'{vp} VP to {who(seat)}' for seat, vp in enumerate(totals) if vp)}."
    for seat in sorted({seat for each in secured for seat in each.seats}):
        names = (content.district[each.district].name for each in secured if seat in each.seats)
        yield f"{who(seat)} secures {listed(names)}."


def _scoring(content: Content, gains: Sequence[_Gain]) -> str:
    rewards = sorted((each for each in gains if isinstance(each, RewardTaken)), key=lambda it: -it.reward.vp)
    healed = [each for each in gains if isinstance(each, CardRecovered)]
    causes = [(content.card.get(each.source) or content.tile[each.source]).name for each in rewards]
    # Last, or the names after it would seem to be healed too.
    causes += [f"healing {content.card[each.card].name}" for each in healed]
    vp = sum(each.reward.vp for each in rewards) + sum(each.vp for each in healed)
    return f"{who(gains[0].seat)} scores {vp} VP for {listed(dict.fromkeys(causes))}."

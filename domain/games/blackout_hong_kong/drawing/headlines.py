"""A player's long turn in short. What scored comes first, since a small screen cuts off the end."""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain.contract.event import Notice
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.abilities import CardRecovered
from domain.games.blackout_hong_kong.events.cubes import CubePlaced
from domain.games.blackout_hong_kong.events.ending import FinalScoreCounted
from domain.games.blackout_hong_kong.events.new_objectives import CardBought
from domain.games.blackout_hong_kong.events.objectives import CardCompleted, GoalMarked
from domain.games.blackout_hong_kong.events.payment import TransportBought
from domain.games.blackout_hong_kong.events.refresh import HandRefreshed
from domain.games.blackout_hong_kong.events.rewards import RewardTaken
from domain.games.blackout_hong_kong.events.scout import DistrictScouted
from domain.games.blackout_hong_kong.events.search_team import TileProbed, TileTaken, UnseenTileProbed
from domain.games.blackout_hong_kong.events.secure_districts import DistrictSecured
from domain.pieces.words import listed, who

# In the order in which they are told.
HEADLINE_EVENTS = (
    *(FinalScoreCounted, DistrictSecured, CardRecovered, TransportBought, CardCompleted),
    *(DistrictScouted, TileTaken, TileProbed, UnseenTileProbed, CardBought, HandRefreshed),
    *(GoalMarked, CubePlaced),
)


def is_headline(notice: Notice[Content]) -> bool:
    return isinstance(notice, HEADLINE_EVENTS) or (isinstance(notice, RewardTaken) and notice.reward.vp > 0)


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> Iterator[str]:
    if rewards := [each for each in notices if isinstance(each, RewardTaken)]:
        yield _scoring(content, rewards)
    for kind in HEADLINE_EVENTS:
        match alike := [each for each in notices if isinstance(each, kind)]:
            case [GoalMarked(seat), _, *_]:
                yield f"{who(seat)} meets {len(alike)} goals."
            case [CubePlaced(seat), _, *_]:
                places = (content.location[each.location].name for each in alike if type(each) is CubePlaced)
                yield f"{who(seat)} places cubes at {listed(places)}."
            case [DistrictSecured(), _, *_]:
                yield _securing(content, [each for each in alike if isinstance(each, DistrictSecured)])
            case [CardBought(seat), _, *_]:
                bought = (content.card[each.card].name for each in alike if type(each) is CardBought)
                yield f"{who(seat)} buys {listed(bought)}."
            case [TransportBought(seat), *_]:
                spent = sum(each.vp for each in alike if type(each) is TransportBought)
                yield f"{who(seat)} spends {spent} VP on transport."
            case [FinalScoreCounted(seat, score)]:
                added = score.card_vp + score.tile_vp + score.money_vp
                yield f"{who(seat)} adds {added} VP in the final count."
            case _:
                yield from (each.sentence(content) for each in alike)


def _securing(content: Content, secured: Sequence[DistrictSecured]) -> str:
    totals = map(sum, zip(*(each.vp for each in secured), strict=True))
    gains = listed(f"{vp} VP to {who(seat)}" for seat, vp in enumerate(totals) if vp)
    names = listed(content.district[each.district].name for each in secured)
    return f"Secured districts bring {gains}: {names}."


def _scoring(content: Content, rewards: Sequence[RewardTaken]) -> str:
    by_source = Counter[str]()
    for each in rewards:
        by_source[(content.card.get(each.source) or content.tile[each.source]).name] += each.reward.vp
    gains = listed(f"{vp} VP for {name}" for name, vp in by_source.most_common())
    return f"{who(rewards[0].seat)} scores {gains}."

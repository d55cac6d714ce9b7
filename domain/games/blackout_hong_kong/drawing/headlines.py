"""A player's long turn in short. What scored comes first, since a small screen cuts off the end."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar

from domain.contract.event import Notice
from domain.games.blackout_hong_kong.components import NOTHING, Content, Reward
from domain.games.blackout_hong_kong.events.abilities import CardRecovered
from domain.games.blackout_hong_kong.events.clean_up import PerishablesSold
from domain.games.blackout_hong_kong.events.cubes import CubePlaced
from domain.games.blackout_hong_kong.events.ending import FinalScoreCounted
from domain.games.blackout_hong_kong.events.new_objectives import CardBought
from domain.games.blackout_hong_kong.events.objectives import CardCompleted, GoalMarked
from domain.games.blackout_hong_kong.events.payment import BatteriesBought, TransportBought
from domain.games.blackout_hong_kong.events.plan import ResourceDiceRolled
from domain.games.blackout_hong_kong.events.refresh import HandRefreshed
from domain.games.blackout_hong_kong.events.rewards import ResourceDelivered, RewardTaken
from domain.games.blackout_hong_kong.events.scout import DistrictScouted
from domain.games.blackout_hong_kong.events.search_team import TileProbed, TileTaken, UnseenTileProbed
from domain.games.blackout_hong_kong.events.secure_districts import DistrictSecured
from domain.games.blackout_hong_kong.wording import reward_words
from domain.pieces.words import listed, who

HEADLINE_EVENTS = (
    *(CardRecovered, FinalScoreCounted, DistrictSecured, TransportBought, CardCompleted),
    *(DistrictScouted, TileTaken, TileProbed, UnseenTileProbed, CardBought, HandRefreshed),
    *(GoalMarked, CubePlaced, RewardTaken, ResourceDelivered, PerishablesSold),
    *(BatteriesBought, ResourceDiceRolled),
)
_Kind = TypeVar("_Kind")


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> Iterator[str]:
    def of(kind: type[_Kind]) -> list[_Kind]:
        return [each for each in notices if isinstance(each, kind)]

    def in_full(*kinds: type[Notice[Content]]) -> Iterator[str]:
        return (each.sentence(content) for kind in kinds for each in of(kind))

    rewards, healed = [each for each in of(RewardTaken) if each.reward.vp], of(CardRecovered)
    if rewards or healed:
        yield _scoring(content, rewards, healed)
    for final in of(FinalScoreCounted):
        added = final.score.card_vp + final.score.tile_vp + final.score.money_vp
        yield f"{who(final.seat)} adds {added} VP in the final count."
    secured = of(DistrictSecured)
    yield from _securing(content, secured) if secured[1:] else in_full(DistrictSecured)
    if fares := of(TransportBought):
        yield f"{who(fares[0].seat)} spends {sum(each.vp for each in fares)} VP on transport."
    yield from in_full(CardCompleted, DistrictScouted, TileTaken, TileProbed, UnseenTileProbed)
    bought = of(CardBought)
    names = listed(content.card[each.card].name for each in bought)
    yield from [f"{who(bought[0].seat)} buys {names}."] if bought[1:] else in_full(CardBought)
    yield from in_full(HandRefreshed)
    goals = of(GoalMarked)
    yield from [f"{who(goals[0].seat)} meets {len(goals)} goals."] if goals[1:] else in_full(GoalMarked)
    cubes = of(CubePlaced)
    places = listed(content.location[each.location].name for each in cubes)
    yield from [f"{who(cubes[0].seat)} places cubes at {places}."] if cubes[1:] else in_full(CubePlaced)
    yield from _gains(of(RewardTaken), of(ResourceDelivered), of(PerishablesSold))
    if batteries := of(BatteriesBought):
        count, price = sum(each.count for each in batteries), sum(each.money for each in batteries)
        yield BatteriesBought(batteries[0].seat, count, price).sentence(content)
    if faces := {die: good for roll in of(ResourceDiceRolled) for die, good in roll.faces.items()}:
        yield f"The dice show {listed(faces.values())}."


def _gains(
    taken: list[RewardTaken], delivered: list[ResourceDelivered], sold: list[PerishablesSold]
) -> Iterator[str]:
    rewards = [each.reward for each in taken] + [Reward(money=each.money, gps=each.gps) for each in sold]
    total = Reward(
        money=sum(each.money for each in rewards),
        gps=sum(each.gps for each in rewards),
        transport=sum(each.transport for each in rewards),
        resources=(*chain(*(each.resources for each in rewards)), *(each.resource for each in delivered)),
    )
    if total != NOTHING:
        yield f"{who((taken or delivered or sold)[0].seat)} gains {reward_words(total)}."


def _securing(content: Content, secured: Sequence[DistrictSecured]) -> Iterator[str]:
    totals = map(sum, zip(*(each.vp for each in secured), strict=True))
    yield f"Districts bring {listed(f'{vp} VP to {who(seat)}' for seat, vp in enumerate(totals) if vp)}."
    for seat in sorted({seat for each in secured for seat in each.seats}):
        names = (content.district[each.district].name for each in secured if seat in each.seats)
        yield f"{who(seat)} secures {listed(names)}."


def _scoring(content: Content, rewards: list[RewardTaken], healed: list[CardRecovered]) -> str:
    rewards = sorted(rewards, key=lambda each: -each.reward.vp)
    causes = [(content.card.get(each.source) or content.tile[each.source]).name for each in rewards]
    # Last, or the names after it would seem to be healed too.
    causes += [f"healing {content.card[each.card].name}" for each in healed]
    vp = sum(each.reward.vp for each in rewards) + sum(each.vp for each in healed)
    return f"{who((rewards or healed)[0].seat)} scores {vp} VP for {listed(dict.fromkeys(causes))}."

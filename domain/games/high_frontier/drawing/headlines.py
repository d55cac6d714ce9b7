"""A player's long turn in short."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from domain.contract.event import Notice
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events import earth_actions, flying, free_actions, site_actions, trades
from domain.games.high_frontier.rules.ending import FACTORY_POINTS, PROJECT_POINTS
from domain.games.high_frontier.state import STACK_NAMES
from domain.pieces.words import counted, listed, who

_SCORING = (
    *(site_actions.SiteClaimed, site_actions.TokensEarned),
    *(site_actions.FactoryBuilt, site_actions.ProjectBuilt),
)
HEADLINE_EVENTS = (
    *_SCORING,
    *(earth_actions.IncomeTaken, earth_actions.AuctionWon, earth_actions.CardBoosted, earth_actions.CardSold),
    *(flying.MoveEnded, flying.StackLanded, flying.StackWrecked, flying.CrewLost),
    *(site_actions.CardProduced, site_actions.SiteClosed, free_actions.CardDecommissioned),
    *(trades.TradeMade, trades.TradeDeclined),
)


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> Iterator[str]:
    """What scored comes first. A rocket's many cards are boosted, or scrapped, in one sentence."""
    for _, run in groupby(sorted(notices, key=lambda each: not isinstance(each, _SCORING)), type):
        match alike := list(run):
            case [earth_actions.CardBoosted(seat=seat), _, *_]:
                boosts = [each for each in alike if isinstance(each, earth_actions.CardBoosted)]
                stacks = listed({STACK_NAMES[each.stack]: None for each in boosts})
                cost = sum(each.cost for each in boosts)
                yield f"{who(seat)} boosts {len(boosts)} cards to {stacks} for {cost} WT."
            case [free_actions.CardDecommissioned(seat=seat), *_]:
                yield f"{who(seat)} decommissions {counted(len(alike), 'card')}."
            case _:
                yield from (_short(content, each) for each in alike)


def _short(content: Content, notice: Notice[Content]) -> str:
    match notice:
        case site_actions.FactoryBuilt(seat=seat, site=site):
            return f"{who(seat)} builds a factory at {content.map.name(site)} ({FACTORY_POINTS} VP)."
        case site_actions.ProjectBuilt(seat=seat, site=site):
            return f"{who(seat)} builds a project at {content.map.name(site)} ({PROJECT_POINTS} VP)."
        case site_actions.TokensEarned(seat=seat, draws=draws):
            return f"{who(seat)} earns {counted(draws, 'VP token')}."
    return notice.sentence(content)

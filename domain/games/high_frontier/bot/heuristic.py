"""The standard bot's ratings, and each seat's prospects."""

from collections.abc import Sequence

from domain.contract.action import Action
from domain.games.high_frontier.actions import (
    AcceptOffer,
    Bid,
    BidUpTo,
    DiscardTopCard,
    EndTurn,
    HireTigerTeam,
    KeepToken,
    Pass,
    RefuseOffer,
    RiskHazard,
)
from domain.games.high_frontier.bot import office
from domain.games.high_frontier.bot.pilot import Pilot, Wishes
from domain.games.high_frontier.components import DECKS, Content
from domain.games.high_frontier.rig import rig_of
from domain.games.high_frontier.rules import auction, sequence, tokens
from domain.games.high_frontier.state import State, due
from domain.pieces.standings import win_chances

POINTS_A_WATER_TANK = 0.2
SPREAD = 6.0
"""A lead of this many VP makes a seat e times as likely to win."""


def ratings(content: Content, state: State, seat: int, actions: Sequence[Action]) -> list[float]:
    """1 for the first legal wish, and 0 for the rest."""
    legal = set(actions)
    chosen = next((wish for wish in _wishes(content, state, seat) if wish in legal), None)
    return [1.0 if action == chosen else 0.0 for action in actions]


def _wishes(content: Content, state: State, seat: int) -> Wishes:
    match sequence.question(state)[1]:
        case "turn":
            pilot = Pilot(content, state)
            yield from pilot.away_from_home()
            yield from office.launch(pilot)
            yield from office.earn(pilot)
            yield EndTurn()
        case "move":
            yield from Pilot(content, state).steer()
        case "hazard":
            yield from (HireTigerTeam(), RiskHazard())
        case "auction":
            yield from _bids(content, state, seat)
        case "offer":
            # A card sells for more than its fee. Fuel could make a stack too heavy for its plans.
            if due(state.turn.offer).card:
                yield from map(AcceptOffer, state.players[seat].stacks)
            yield RefuseOffer()
        case "token":
            yield KeepToken(max(due(state.turn.award).drawn))
        case "discard":
            yield from _discards(content, state, seat)


def _bids(content: Content, state: State, seat: int) -> Wishes:
    worth = office.worth_of_lot(content, state, seat, due(state.auction).cards)
    limit = int(worth) - auction.penalty_owed(content, state, seat)
    yield BidUpTo(min(limit, auction.highest_bid(content, state, seat)))
    yield Pass()
    yield Bid(0)


def _discards(content: Content, state: State, seat: int) -> Wishes:
    """The top card of least use to this seat."""
    tops = {deck: top for deck in DECKS if (top := state.decks[deck].top)}
    yield DiscardTopCard(min(tops, key=lambda deck: office.worth_of_lot(content, state, seat, [tops[deck]])))


def prospects(content: Content, state: State) -> list[float]:
    return win_chances([_standing(content, state, seat) for seat in range(len(state.players))], SPREAD)


def _standing(content: Content, state: State, seat: int) -> float:
    """VP so far, with credit for money, cards, and rockets on their way to build."""
    player = state.players[seat]
    wealth = player.water + 2 * len(player.cards)
    promise = 0.0
    for stack in player.stacks.values():
        rig, claim = rig_of(content, stack.parts), state.claims.get(stack.place)
        wealth += rig.dry_mass + min(int(stack.fuel), 12)
        if rig.works and rig.engines and stack.place != content.map.home:
            promise += 4 if claim and claim.seat == seat and not claim.factory else 2
    return tokens.points(state, seat) + promise + POINTS_A_WATER_TANK * min(wealth, 50)

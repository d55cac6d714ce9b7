"""VP tokens, scoring and the end of the match (HF17, HF36, HF39)."""

from domain.games.high_frontier.chart import Site
from domain.games.high_frontier.components import Content
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.events.sites import (
    BagFoundEmpty,
    DiscardWaived,
    TokenKept,
    TokensDrawn,
    TokensEarned,
)
from domain.games.high_frontier.state import Feat, State, due
from domain.pieces.standings import leaders

EMPTY_BAG_POINTS = 1
FACTORY_POINTS = 2
PROJECT_POINTS = 3
FACTORIES_TO_END = {2: 4, 3: 6, 4: 7, 5: 7}


def is_first_of_type(content: Content, state: State, site: Site, feat: Feat) -> bool:
    done = [other for other, claim in state.claims.items() if feat == "claim" or claim.factory]
    return all(content.map.site[other].spectral != site.spectral for other in done)


def earned(content: Content, state: State, site: Site, feat: Feat) -> TokensEarned:
    """HF17, for a claim or a factory that is not yet on the map."""
    choice = 2 if is_first_of_type(content, state, site, feat) else 1
    return TokensEarned(state.turn.seat, site.id, feat, draws=2 if site.science else 1, choice=choice)


def settle(state: State) -> Events:
    """Carry on past a bag or decks that have nothing to give."""
    while state.turn.award and not state.bag:
        yield BagFoundEmpty(state.turn.seat, EMPTY_BAG_POINTS)
    if state.turn.discard_due and not any(deck.top for deck in state.decks.values()):
        yield DiscardWaived()


def drawn(state: State, values: tuple[int, ...]) -> Events:
    yield TokensDrawn(state.turn.seat, values)
    # Two tokens are always put to the player, even if alike, or the others would learn that they were.
    if len(values) == 1:
        yield from keep(state, values[0])


def keep(state: State, value: int) -> Events:
    returned = list(due(state.turn.award).drawn)
    returned.remove(value)
    yield TokenKept(state.turn.seat, value, tuple(returned))
    yield from settle(state)


def open_points(state: State, seat: int) -> int:
    """The VP that everyone can count."""
    own = [claim for claim in state.claims.values() if claim.seat == seat]
    built = sum(FACTORY_POINTS * claim.factory + PROJECT_POINTS * claim.project for claim in own)
    return built + state.players[seat].consolation


def points(state: State, seat: int) -> int:
    return open_points(state, seat) + sum(state.players[seat].tokens)


def winners(state: State) -> tuple[int, ...]:
    """HF39: most VP, then most WT."""
    return leaders([(points(state, seat), player.water) for seat, player in enumerate(state.players)])

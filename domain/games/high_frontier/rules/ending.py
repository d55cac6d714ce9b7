"""Scoring, and the end of the match (HF39)."""

from domain.games.high_frontier.state import State
from domain.pieces.standings import leaders

FACTORY_POINTS = 2
PROJECT_POINTS = 3
FACTORIES_TO_END = {2: 4, 3: 6, 4: 7, 5: 7}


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

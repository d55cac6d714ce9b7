"""The order of play: how a round begins, how its phases end, and who has won."""

from domain.contract.game import Result
from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.events.base import Events
from domain.games.ultramassive.events.whole_table import RoundBegan, RoundEnded, TurnsBegan
from domain.games.ultramassive.rules import anomalies, siphon_track
from domain.games.ultramassive.rules.deal import restock
from domain.games.ultramassive.state import ROUNDS, State
from domain.pieces.standings import leaders


def begin_round(content: Content, state: State, starter: int) -> Events:
    yield RoundBegan(state.round + 1, starter)
    for hole in state.holes:
        yield from anomalies.rewards(content, hole, "round")
        yield from siphon_track.grow(content, hole)
    yield from restock(state)


def close_phase(content: Content, state: State) -> Events:
    """UM9, UM10, UM20: move on, if no seat has anything left to do."""
    if state.step == "gain" and not any(hole.pending for hole in state.holes):
        yield TurnsBegan()
    elif state.step == "turns" and not any(hole.in_turn for hole in state.holes):
        masses = tuple(hole.mass for hole in state.holes)
        discarded = tuple(play.card for hole in state.holes for play in hole.plays)
        last = state.round == ROUNDS
        yield RoundEnded(state.round, masses, discarded, last)
        if not last:
            yield from begin_round(content, state, (state.starter + 1) % len(state.holes))


def result(state: State) -> Result:
    """UM20: the most mass wins, and then the most Discovery Counters."""
    masses = tuple(hole.mass for hole in state.holes)
    winners = leaders([(hole.mass, hole.counters) for hole in state.holes])
    if masses.count(max(masses)) == 1:
        return Result(winners, "most_mass", masses)
    return Result(winners, "most_counters" if len(winners) == 1 else "shared_win", masses)

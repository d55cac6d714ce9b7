"""The limit on a match's length. A match that has reached it can be read and ended, and nothing else."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from domain.contract.game import Result
from domain.contract.refusal import Conflict
from domain.match import play, record
from domain.match.actors import actor_of
from domain.match.commit import Decision
from domain.match.engine_events import MatchAbandoned, Resigned
from domain.match.line import CommitSource
from domain.match.match import Match
from domain.match.outcome import unrated_so_far
from domain.match.play import RollInFlight
from domain.match.ranking import FILLED, with_winners
from domain.match.server_events import MatchCalledOff, MatchExpired, MatchRestored

PositionT = TypeVar("PositionT")
DecidedT = TypeVar("DecidedT")

_STILL_TAKEN = (Resigned, MatchAbandoned, MatchCalledOff, MatchExpired, MatchRestored)
_TIMES_ANY_RIVAL = 10


class MatchTooLong(Conflict):
    code = "match_too_long"

    def __init__(self) -> None:
        super().__init__(
            f"A match holds at most {record.MAX_EVENTS:,} events, and this one has no room for more. "
            "Its players can still resign, or call it off."
        )


def decide_at_limit(decide: Callable[[PositionT], DecidedT], position: PositionT) -> DecidedT:
    """Decides a command, and refuses it unless it ends the match or a seat's part in it."""
    try:
        decision = decide(position)
    except RollInFlight as error:
        # No dice are rolled any more, so the command would wait in vain.
        raise MatchTooLong from error
    if decision and not (isinstance(decision, Decision) and isinstance(decision.cause, _STILL_TAKEN)):
        raise MatchTooLong
    return decision


def call_off(match: Match, history: CommitSource, seat: int) -> Decision:
    """With no result, unless one seat filled a rated match. Or its player could escape a loss that way."""
    without_result, now = play.call_off(match, seat), match.record
    is_rated = len(now.moved) == len(now.seats) and not unrated_so_far(now)
    filler = _filled_by(now, history) if now.is_at_limit and is_rated else None
    if filler is None:
        return without_result
    forfeit = [Resigned(filler, "filled")] if now.seats[filler].human else []
    result = with_winners(now, Result((), FILLED, play.scores_so_far(match)), leaving=[filler])
    return play.end(match, [MatchCalledOff(seat), *forfeit], result)


def _filled_by(now: record.MatchRecord, history: CommitSource) -> int | None:
    seat_of = {tenure.player: tenure.seat for tenure in now.tenures_in_play() if tenure.player}
    written = Counter[int]()
    for commit in history.backwards(now.version):
        if (player := actor_of(now, commit)) in seat_of:
            written[seat_of[player]] += len(commit.events)
    (seat, most), (_, second) = written.most_common(2)
    return seat if most > _TIMES_ANY_RIVAL * second else None

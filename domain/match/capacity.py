"""The limit on a match's length. A match that has reached it can be read and ended, and nothing else."""

from collections.abc import Callable
from typing import TypeVar

from domain.contract.refusal import Conflict
from domain.match import record
from domain.match.commit import Decision
from domain.match.engine_events import MatchAbandoned, Resigned
from domain.match.play import RollInFlight
from domain.match.server_events import MatchCalledOff, MatchRestored

PositionT = TypeVar("PositionT")
DecidedT = TypeVar("DecidedT")

_STILL_TAKEN = (Resigned, MatchAbandoned, MatchCalledOff, MatchRestored)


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

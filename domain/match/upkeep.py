"""The server's own commands, which keep a running match in step with the code that is installed."""

from msgspec.structs import replace

from domain.contract.game import Result
from domain.contract.refusal import RulesError
from domain.match.commit import Decision
from domain.match.match import Match
from domain.match.play import close_proposal, conclude, end, scores_so_far, stall, without_play
from domain.match.ranking import ABANDONED
from domain.match.server_events import (
    MatchExpired,
    MatchRecovered,
    MatchRestored,
    MatchRulesChanged,
    MatchStalled,
)

UNSTARTED_MS = 30 * 24 * 3600 * 1000


def review_if_in_doubt(match: Match) -> Decision | None:
    """As `review`, but it asks the game only if the record gives a reason to. Every command calls this."""
    in_doubt = match.record.stall or match.state is None or match.record.rules != match.rules_version
    return review(match) if in_doubt else None


def review(match: Match) -> Decision | None:
    """Asks the installed game what the match waits for. None if the log says the same."""
    record = match.record
    if record.status != "playing" or record.is_at_limit:
        return None
    change = MatchRulesChanged(record.rules, match.rules_version)
    decision = as_installed(match)
    stalled = decision.find(MatchStalled)
    if change.old != change.new:
        return replace(decision, events=(change, *decision.events))
    if stalled:
        return None if record.stall and record.stall.why == stalled.why else decision
    if record.stall or decision.waits != record.waits:
        return replace(decision, events=(MatchRecovered() if record.stall else change, *decision.events))
    return None


def note_restore(match: Match) -> Decision | None:
    return None if match.record.status == "finished" else without_play(match, MatchRestored())


def expire(match: Match, now: int) -> Decision | None:
    """Ends a match that has never begun, and that nobody has joined for a long time."""
    record = match.record
    if record.status != "open" or now < record.last_active + UNSTARTED_MS:
        return None
    return end(match, [MatchExpired()], Result((), ABANDONED, scores_so_far(match)))


def as_installed(match: Match) -> Decision:
    """What the installed game makes of the position: what it waits for, its end, or a stall."""
    if match.missing:
        return stall(match, [], MatchStalled("game_unavailable"))
    try:
        with match.table(private=False) as table:
            decision = conclude(match, table, [])
    except RulesError:
        return stall(match, [], MatchStalled("rules_failed"))
    if decision.waits.on and match.record.terms.undo == "none":
        # Only a stall allows a request to rewind here, so nobody could vote on it any more.
        return replace(decision, events=tuple(close_proposal(match.record)))
    return decision

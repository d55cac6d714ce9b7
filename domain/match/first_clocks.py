"""The clocks of a commit of engine version 1, which stored none. This rule must never change."""

from domain.match.commit import Commit
from domain.match.engine_events import ChanceResolved, Retracted, Rewound
from domain.match.record import Clocks, MatchRecord
from domain.match.table_events import ClockExtended, MatchResumed
from domain.match.timing import stand_ins_after


def first_engines_clocks(before: MatchRecord, after: MatchRecord, commit: Commit, seconds: int) -> Clocks:
    """`after` has all of the commit applied but its clocks."""
    time_left, extended = _time_left(before, commit), commit.find(ClockExtended)
    is_undo, is_resumed = commit.find(Rewound) or commit.find(Retracted), commit.find(MatchResumed)

    def deadline(seat: int) -> int:
        if extended and extended.seat == seat:
            return extended.until
        is_new = after.asked[seat].since == commit.version
        if not (is_new or is_resumed) and seat in before.clocks.deadlines:
            return before.clocks.deadlines[seat]
        # An undo gives back only what was left, or a player could stall by moving and undoing.
        return commit.time + (time_left[seat] if is_undo and seat in time_left else seconds * 1000)

    return Clocks(
        {seat: deadline(seat) for seat in after.asked}, stand_ins_after(before, after, commit), time_left
    )


def _time_left(before: MatchRecord, commit: Commit) -> dict[int, int]:
    earlier = before.clocks.time_left
    if action := commit.action:
        if (deadline := before.deadlines().get(action.seat)) is None:
            return {}
        left = max(0, deadline - commit.time)
        return {action.seat: min(left, earlier.get(action.seat, left))}
    if rewind := commit.find(Rewound):
        # Nobody loses time by a rival's rewind, or by one that all agreed to.
        return {seat: left for seat, left in earlier.items() if seat == rewind.seat and not rewind.agreed}
    return {} if commit.find(ChanceResolved) else earlier

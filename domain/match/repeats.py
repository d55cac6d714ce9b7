"""Moves that only make up for ones that their player undid alone.

They earn no new clock and end no silence, or a player could hold a match up for ever by undoing and moving.
"""

from collections.abc import Collection

from domain.match.commit import Commit
from domain.match.engine_events import Retracted, Rewound
from domain.match.line import Change
from domain.match.record import MatchRecord
from domain.match.table_events import SeatHandedOver


def note_undo(record: MatchRecord, undo: Rewound | Retracted, change: Change) -> None:
    if isinstance(undo, Rewound) and undo.agreed:
        record.taken_back, record.repeats = {}, {}
        return

    def moves(commits: list[Commit], seat: int) -> int:
        return sum(bool(c.action and c.action.seat == seat and not c.action.bot) for c in commits)

    if isinstance(undo, Rewound) and record.terms.undo == "free":
        _forget(record, set(record.taken_back) - {undo.seat})
    seat = undo.seat
    count = record.taken_back.get(seat, 0) + moves(change.taken_back, seat) - moves(change.restored, seat)
    record.taken_back = record.taken_back | {seat: max(0, count)}


def note_commit(record: MatchRecord, commit: Commit, was_asked: Collection[int]) -> None:
    """`record` has the commit applied. `was_asked` are the seats that were asked before it."""
    undo = commit.find(Rewound) or commit.find(Retracted)
    _forget(record, set(record.asked) - set(was_asked) - ({undo.seat} if undo else set()))
    if (handed := commit.find(SeatHandedOver)) and handed.gives_new_time:
        _forget(record, [handed.seat])
    action = commit.action
    if not (action and not action.bot and record.taken_back.get(seat := action.seat)):
        return
    if commit.shows_something_new:
        _forget(record, [seat])
        return
    record.taken_back = record.taken_back | {seat: record.taken_back[seat] - 1}
    if seat in commit.waits.questions:
        record.repeats = record.repeats | {seat: (*record.repeats.get(seat, ()), commit.version)}


def _forget(record: MatchRecord, seats: Collection[int]) -> None:
    record.taken_back = {seat: count for seat, count in record.taken_back.items() if seat not in seats}
    record.repeats = {seat: versions for seat, versions in record.repeats.items() if seat not in seats}

"""What a player's Undo and Redo would do, and what a rewind would take back, in words."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from domain.match import undo
from domain.match.commit import Commit
from domain.match.line import change_between
from domain.pieces.words import who
from projections.views.history import sentences
from projections.views.reading import Reading

_MOST_LISTED = 12


class Offer(Struct, frozen=True):
    """`version` is a retraction's `of` or a rewind's `to`. `voters` would have to agree."""

    kind: Literal["retraction", "rewind"]
    seat: int
    version: int
    voters: tuple[int, ...] = ()


class Offers(Struct, frozen=True):
    undo: Offer | None = None
    redo: Offer | None = None


class Consequences(Struct, frozen=True):
    takes_back: list[str]
    restores: list[str]
    seen: list[str]


def may_undo(reading: Reading) -> bool:
    record, seat = reading.record, reading.viewer.seat
    playing = seat is not None and record.status == "playing" and not record.seats[seat].resigned
    return playing and not record.paused and undo.allows_undo(record) and not reading.loaded.match.missing


def rewind_offer(reading: Reading, seat: int, to: int) -> Offer | None:
    change = change_between(reading.loaded.history, reading.record.version, to)
    return Offer("rewind", seat, to, undo.voters(reading.record, seat, change)) if change.commits else None


def offers(reading: Reading) -> Offers:
    match, history, seat = reading.loaded.match, reading.loaded.history, reading.viewer.seat
    if seat is None or not may_undo(reading):
        return Offers()
    target = undo.redo_target(match, history)
    redo = rewind_offer(reading, seat, target) if target else None
    own = [each for each in reading.own_seats if not reading.record.seats[each].resigned]
    last = undo.before_last_action(match, history, own)
    if last is None:
        return Offers(None, redo)
    actor, before = last
    if of := undo.retractable(match, history, actor):
        return Offers(Offer("retraction", actor, of), redo)
    return Offers(rewind_offer(reading, actor, before), redo)


def consequences(reading: Reading, to: int) -> Consequences:
    change = change_between(reading.loaded.history, reading.record.version, to)

    def cause(commit: Commit) -> str:
        return sentences(reading, commit)[0]

    def shown(commit: Commit) -> str:
        # Who saw something is no secret, even where what they saw is.
        if commit.action:
            return reading.wording.as_of(reading.record, commit).fill(
                f"{who(commit.action.seat)} was shown something that had been hidden."
            )
        chance = commit.events[0]
        if reading.viewer.all_open or chance.seen_by(reading.viewer):
            return cause(commit)
        return "Something was drawn or rolled face down."

    def shortened(commits: list[Commit], tell: Callable[[Commit], str]) -> list[str]:
        rest = len(commits) - _MOST_LISTED
        return [tell(commit) for commit in commits[:_MOST_LISTED]] + (
            [f"And {rest} more."] if rest > 0 else []
        )

    return Consequences(
        shortened([commit for commit in change.taken_back if commit.action], cause),
        shortened([commit for commit in change.restored if commit.action], cause),
        shortened([commit for commit in change.commits if commit.shows_something_new], shown),
    )

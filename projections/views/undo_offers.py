"""What a player's Undo and Redo would do."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from domain.codec import to_data
from domain.contract.action import Choice
from domain.match import undo
from domain.match.engine_events import Retracted
from domain.match.line import change_between, commit_at
from projections.views.reading import Reading


class Offer(Struct, frozen=True):
    """`version` is a retraction's `of` or a rewind's `to`. `voters` would have to agree."""

    kind: Literal["retraction", "rewind"]
    seat: int
    version: int
    voters: tuple[int, ...] = ()


class Offers(Struct, frozen=True):
    undo: Offer | None = None
    redo: Offer | None = None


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


def is_harmless(reading: Reading, offer: Offer) -> bool:
    """Whether it touches only the viewer's own moves, with nothing rolled or shown. If not, ask first."""
    if offer.seat != reading.viewer.seat and reading.loaded.match.has_secrets:
        return False
    if offer.kind == "retraction":
        return True
    change = change_between(reading.loaded.history, reading.record.version, offer.version)
    return undo.is_own_alone(reading.record, offer.seat, change)


def retracted_choice(reading: Reading, choices: Sequence[Choice]) -> Choice | None:
    """The move that the viewer has just retracted. To redo it is to make it again."""
    record, history, seat = reading.record, reading.loaded.history, reading.viewer.seat
    if seat is None or not choices or not record.taken_back.get(seat):
        return None
    retraction = (last := commit_at(history, record.asked[seat].since)) and last.find(Retracted)
    commit = commit_at(history, retraction.of) if retraction and retraction.seat == seat else None
    action = commit.action.action if commit and commit.action else None
    return next((choice for choice in choices if to_data(choice.action) == action), None)

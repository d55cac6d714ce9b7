"""The host's commands, and handing seats on. A host who plays has no power over a rival."""

from collections.abc import Callable

from domain.bots import BotName
from domain.contract.game import Result
from domain.contract.refusal import Forbidden, InvalidRequest, NotHost
from domain.match import play
from domain.match.commit import Decision
from domain.match.engine_events import MatchAbandoned, Resigned
from domain.match.match import Match
from domain.match.play import check_unfinished, close_proposal, without_play
from domain.match.ranking import ABANDONED, CLAIMED, RESIGNATION, was_left
from domain.match.record import Handover, MatchRecord
from domain.match.table_events import (
    ChatSwitched,
    MatchPaused,
    MatchResumed,
    SeatHandedOver,
    SeatOffered,
    SeatOfferWithdrawn,
)

CheckSilent = Callable[[int], None]
"""Raises TooEarly, unless the seat has long been silent."""


def host_has_rivals(record: MatchRecord) -> bool:
    """Whether the host has played, even if they have since left, and another person is still playing."""
    host = record.terms.host
    return record.has_played(host) and any(seat.human not in (None, host) for seat in record.seats)


def abandoning_is_a_loss(record: MatchRecord) -> bool:
    people = [seat for seat, each in enumerate(record.seats) if each.human]
    has_begun = record.status == "playing" and all(
        seat in record.moved or _changed_hands(record, seat) for seat in people
    )
    return has_begun and host_has_rivals(record)


def abandon(match: Match, by: str | None) -> Decision:
    record = match.record
    _check_host(record, by)
    check_unfinished(record)
    if not abandoning_is_a_loss(record):
        return play.end(match, [MatchAbandoned()], Result((), ABANDONED, play.scores_so_far(match)))
    own = _seats_in_play(record, by)
    return play.drop_out(match, own, [Resigned(seat, "abandoned") for seat in own], RESIGNATION)


def pause(match: Match, by: str | None) -> Decision | None:
    record = match.record
    _check_host(record, by)
    _check_playing(record)
    if record.paused:
        return None
    if host_has_rivals(record):
        play.check_may_request(record, _seats_in_play(record, by)[0])
    return without_play(match, MatchPaused())


def may_resume(record: MatchRecord, player: str | None) -> bool:
    is_playing = player is not None and any(seat.human == player for seat in record.seats)
    return player == record.terms.host or (is_playing and host_has_rivals(record))


def resume(match: Match, by: str | None) -> Decision | None:
    record = match.record
    if not may_resume(record, by):
        _check_host(record, by)
    _check_playing(record)
    seat = None if by == record.terms.host else _seats_in_play(record, by)[0]
    return without_play(match, MatchResumed(seat)) if record.paused else None


def switch_chat(match: Match, by: str | None, on: bool) -> Decision | None:
    _check_host(match.record, by)
    check_unfinished(match.record)
    return None if match.record.chat == on else without_play(match, ChatSwitched(on))


def hand_over(
    match: Match, by: str | None, seat: int, bot: BotName | None, check_silent: CheckSilent
) -> Decision:
    """With no bot the seat is offered, and its player keeps it until someone comes with the latest invite."""
    why = right_to_hand_over(match.record, by, seat)
    if why == "silent":
        check_silent(seat)
    if bot is None:
        return without_play(match, SeatOffered(seat, why))
    handed, holder = SeatHandedOver(seat, None, bot, why), match.record.seats[seat].player
    if why == "replaced" or all(each.human in (None, holder) for each in match.record.seats):
        return without_play(match, handed, *close_proposal(match.record))
    # As after a resignation, a rival who can no longer lose need not play on.
    return play.drop_out(match, [seat], [handed], CLAIMED if why == "silent" else RESIGNATION)


def offerer(record: MatchRecord, seat: int) -> str | None:
    offer = record.offered.get(seat)
    if offer is None:
        return None
    return record.seats[seat].player if offer.why == "handed_on" else record.terms.host


def withdraw_offer(match: Match, by: str | None, seat: int) -> Decision | None:
    record = match.record
    if seat not in record.offered:
        return None
    if by != offerer(record, seat):
        raise Forbidden("Only whoever offered the seat can withdraw the offer.")
    _check_playing(record)
    return without_play(match, SeatOfferWithdrawn(seat, record.offered[seat].why))


def right_to_hand_over(record: MatchRecord, by: str | None, seat: int) -> Handover:
    is_own = by is not None and seat < len(record.seats) and record.seats[seat].human == by
    if not is_own:
        _check_host(record, by)
    _check_playing(record, seat)
    if is_own:
        return "handed_on"
    if not host_has_rivals(record):
        return "replaced"
    _seats_in_play(record, by)
    if was_left(record, seat):
        raise Forbidden("A host who plays cannot choose who takes a seat that was given up.")
    return "silent" if record.seats[seat].human else "replaced"


def take_over(match: Match, seat: int, player: str, program: bool = False) -> Decision:
    record = match.record
    _check_playing(record, seat)
    held = {each.seat for each in record.tenures_in_play() if each.player == player}
    if seat not in record.offered or held - {seat} or (player == record.terms.host and not held):
        raise Forbidden("A seat goes to someone new. Its host or a rival would learn its secrets.")
    handed = SeatHandedOver(seat, player, None, record.offered[seat].why, program)
    return without_play(match, handed, *close_proposal(record))


def _changed_hands(record: MatchRecord, seat: int) -> bool:
    return sum(each.seat == seat for each in record.tenures_in_play()) > 1


def _seats_in_play(record: MatchRecord, player: str | None) -> list[int]:
    if own := [seat for seat, each in enumerate(record.seats) if each.human == player]:
        return own
    raise Forbidden("You have left this match, and it is for its players to finish.")


def _check_host(record: MatchRecord, player: str | None) -> None:
    if player != record.terms.host:
        raise NotHost("Only the match's host may do that.")


def _check_playing(record: MatchRecord, seat: int = 0) -> None:
    check_unfinished(record)
    if record.status == "open":
        raise InvalidRequest("The match has not started.")
    if seat >= len(record.seats):
        raise InvalidRequest(f"The match has no seat {seat}.")

"""The host's commands."""

from domain.bots import BotName
from domain.contract.refusal import Forbidden, InvalidRequest
from domain.match.commit import Decision
from domain.match.match import Match
from domain.match.play import check_unfinished, close_proposal, without_play
from domain.match.record import MatchRecord
from domain.match.table_events import ChatSwitched, MatchPaused, MatchResumed, SeatHandedOver, SeatOffered


def pause(match: Match, paused: bool) -> Decision | None:
    """Resuming gives everyone who is asked a whole new clock."""
    _check_playing(match.record)
    return (
        None
        if match.record.paused == paused
        else without_play(match, MatchPaused() if paused else MatchResumed())
    )


def switch_chat(match: Match, on: bool) -> Decision | None:
    check_unfinished(match.record)
    return None if match.record.chat == on else without_play(match, ChatSwitched(on))


def offer_seat(match: Match, seat: int) -> Decision:
    """Its player keeps it until someone comes. A new offer cancels the last one's invite."""
    _check_playing(match.record, seat)
    return without_play(match, SeatOffered(seat))


def hand_over(match: Match, seat: int, player: str | None, bot: BotName | None) -> Decision:
    record = match.record
    _check_playing(record, seat)
    if player and (seat not in record.offered or player == record.terms.host or record.seats_of(player)):
        raise Forbidden("A seat goes to someone new. Its host or a rival would learn its secrets.")
    is_own = record.seats[seat].player == record.terms.host
    handed = SeatHandedOver(seat, player, bot, "handed_on" if is_own else "replaced")
    return without_play(match, handed, *close_proposal(record))


def _check_playing(record: MatchRecord, seat: int = 0) -> None:
    check_unfinished(record)
    if record.status == "open":
        raise InvalidRequest("The match has not started.")
    if seat >= len(record.seats):
        raise InvalidRequest(f"The match has no seat {seat}.")

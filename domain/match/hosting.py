"""The host's commands."""

from domain.bots import BotName
from domain.match.commit import Decision
from domain.match.ledger import Ledger
from domain.match.match import Match
from domain.match.play import aside, check_unfinished, lapse
from domain.match.table_events import ChatSwitched, MatchPaused, MatchResumed, SeatHandedOver, SeatOffered
from domain.refusal import Forbidden, InvalidRequest


def pause(match: Match, paused: bool) -> Decision | None:
    """Resuming gives everyone who is asked a whole new clock."""
    _check_playing(match.ledger)
    return (
        None if match.ledger.paused == paused else aside(match, MatchPaused() if paused else MatchResumed())
    )


def switch_chat(match: Match, on: bool) -> Decision | None:
    check_unfinished(match.ledger)
    return None if match.ledger.chat == on else aside(match, ChatSwitched(on))


def offer_seat(match: Match, seat: int) -> Decision:
    """Its player keeps it until someone comes. A new offer cancels the last one's invite."""
    _check_playing(match.ledger, seat)
    return aside(match, SeatOffered(seat))


def hand_over(match: Match, seat: int, player: str | None, bot: BotName | None) -> Decision:
    ledger = match.ledger
    _check_playing(ledger, seat)
    if player and (seat not in ledger.offered or player == ledger.terms.host or ledger.seats_of(player)):
        raise Forbidden("A seat goes to someone new. Its host or a rival would learn its secrets.")
    return aside(match, SeatHandedOver(seat, player, bot), *lapse(ledger))


def _check_playing(ledger: Ledger, seat: int = 0) -> None:
    check_unfinished(ledger)
    if ledger.status == "open":
        raise InvalidRequest("The match has not started.")
    if seat >= len(ledger.seats):
        raise InvalidRequest(f"The match has no seat {seat}.")

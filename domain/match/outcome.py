"""What follows from a match's record: who played it, their places, and whether it is rated.

None of it is stored, so old matches get the same answers as new ones, with their hashes unchanged.
"""

from typing import Literal

from domain.match.play import ABANDONED
from domain.match.record import MatchRecord

Company = Literal["people", "mixed", "bots"]


def is_open_to_all(record: MatchRecord) -> bool:
    """Whether a match may count in figures that anyone can read."""
    return record.status == "finished" and record.terms.visibility != "private"


def was_played_out(record: MatchRecord) -> bool:
    return record.result is not None and record.result.reason != ABANDONED


def holders(record: MatchRecord, seat: int) -> set[str | None]:
    """Everyone who has held the seat since the start. None is a bot with a seat of its own."""
    held = (each for each in record.tenures if each.seat == seat)
    return {each.player for each in held if each.why != "left" and not each.is_stand_in}


def sitters(record: MatchRecord) -> list[str]:
    """For each seat: "person", "bot:NAME", or "person and bot" if both made moves in it."""

    def sitter(number: int) -> str:
        if any(holders(record, number)):
            return "person and bot" if number in record.moved_by_bot else "person"
        return f"bot:{bot}" if (bot := record.seats[number].bot) else "nobody"

    return [sitter(number) for number in range(len(record.seats))]


def company(record: MatchRecord) -> Company:
    kinds = set(sitters(record)) - {"nobody"}
    if kinds <= {"person"}:
        return "people"
    return "bots" if all(each.startswith("bot:") for each in kinds) else "mixed"


def why_unrated(record: MatchRecord) -> str | None:
    terms, seats = record.terms, record.seats
    # A stand-in does not count as a bot here, or a losing player could resign to unrate the match.
    reasons = {
        "running": record.status != "finished",
        "abandoned": not was_played_out(record),
        "private": terms.visibility == "private",
        "imported": record.imported,
        "fork": terms.parent is not None,
        "own content pack": terms.pack is not None,
        "free undo": terms.undo == "free",
        "solo": len(seats) == 1,
        "seat changed hands": any(len(holders(record, seat)) > 1 for seat in range(len(seats))),
        "bots": any(seat.player is None for seat in seats),
        "hotseat": len({seat.player for seat in seats}) < len(seats),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def places(record: MatchRecord) -> list[int]:
    """From 1: the winners, then the rest by score, then those who left their seat to a bot."""
    result = record.result
    assert result is not None

    def merit(number: int) -> tuple[bool, bool, int]:
        stayed, won = record.seats[number].bot is None, number in result.winners
        return stayed, stayed and won, result.scores[number] if stayed and not won else 0

    merits = [merit(number) for number in range(len(record.seats))]
    return [1 + sum(other > own for other in merits) for own in merits]

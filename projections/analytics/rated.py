"""Which matches are rated, and in what order their players finished."""

from projections.analytics.match_history import MatchHistory


def why_unrated(history: MatchHistory) -> str | None:
    terms, seats = history.record.terms, history.record.seats
    # A stand-in does not count as a bot here, or a losing player could resign to unrate the match.
    reasons = {
        "running": history.record.status != "finished",
        "abandoned": not history.was_played_out,
        "private": terms.visibility == "private",
        "imported": history.imported,
        "fork": terms.parent is not None,
        "own content pack": terms.pack is not None,
        "free undo": terms.undo == "free",
        "solo": len(seats) == 1,
        "seat changed hands": any(len(holders) > 1 for holders in history.holders),
        "bots": any(seat.player is None for seat in seats),
        "hotseat": len({seat.player for seat in seats}) < len(seats),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def places(history: MatchHistory) -> list[int]:
    """From 1: the winners, then the rest by score, then those who left their seat to a bot."""
    result = history.record.result
    assert result is not None

    def merit(number: int) -> tuple[bool, bool, int]:
        stayed, won = history.record.seats[number].bot is None, number in result.winners
        return stayed, stayed and won, result.scores[number] if stayed and not won else 0

    merits = [merit(number) for number in range(len(history.record.seats))]
    return [1 + sum(other > own for other in merits) for own in merits]

"""Which matches are rated, and in what order their players finished."""

from projections.analytics.story import Story


def why_unrated(story: Story) -> str | None:
    terms, seats = story.ledger.terms, story.ledger.seats
    # A stand-in does not make it a bot's match, or whoever was losing could unrate it by resigning.
    reasons = {
        "running": story.ledger.status != "finished",
        "abandoned": not story.was_played_out,
        "private": terms.visibility == "private",
        "imported": story.imported,
        "fork": terms.parent is not None,
        "own content pack": terms.pack is not None,
        "free undo": terms.undo == "free",
        "solo": len(seats) == 1,
        "seat changed hands": any(len(holders) > 1 for holders in story.holders),
        "bots": any(seat.player is None for seat in seats),
        "hotseat": len({seat.player for seat in seats}) < len(seats),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def places(story: Story) -> list[int]:
    """From 1: the winners, then the rest by score, then those who left their seat to a bot."""
    result = story.ledger.result
    assert result is not None

    def merit(number: int) -> tuple[bool, bool, int]:
        stayed, won = story.ledger.seats[number].bot is None, number in result.winners
        return stayed, stayed and won, result.scores[number] if stayed and not won else 0

    merits = [merit(number) for number in range(len(story.ledger.seats))]
    return [1 + sum(other > own for other in merits) for own in merits]

"""Who leads, and how likely each seat is to win."""

from collections.abc import Collection, Mapping, Sequence
from math import exp

Standing = tuple[int, ...]
"""A score, then each tie-break in order. More is better."""


def leaders(standings: Sequence[Standing] | Mapping[int, Standing]) -> tuple[int, ...]:
    """The seats that tie for the best standing. A mapping holds only the seats that are still in."""
    by_seat = standings if isinstance(standings, Mapping) else dict(enumerate(standings))
    best = max(by_seat.values(), default=None)
    return tuple(seat for seat in sorted(by_seat) if by_seat[seat] == best)


def win_chances(strengths: Sequence[float], spread: float) -> list[float]:
    """Chances that add up to 1. A lead of `spread` makes a seat e times as likely to win."""
    strongest = max(strengths)
    weights = [exp((strength - strongest) / spread) for strength in strengths]
    return [weight / sum(weights) for weight in weights]


def win_shares(winners: Collection[int], players: int) -> list[float]:
    """Each seat's share of the win, once the match is over."""
    return [1 / len(winners) if seat in winners else 0.0 for seat in range(players)]

"""What a viewer sees. It is built up from what they may see, never cut down from the state."""

from random import Random

from turnstream import Struct, Viewer

from .rules import still_to_play
from .state import Hand, State


class PlayerView(Struct):
    hand: Hand
    """Its `secret` is None for all who may not see it."""
    points: int
    last_total: int | None


class View(Struct):
    round: int
    rounds: int
    turn: int | None
    seats: list[PlayerView]


def view_of(state: State, viewer: Viewer, rounds: int) -> View:
    seats = [
        PlayerView(
            Hand(hand.secret if viewer.sees(seat) else None, list(hand.dice), hand.standing),
            state.points[seat],
            state.last_totals[seat] if state.last_totals else None,
        )
        for seat, hand in enumerate(state.hands)
    ]
    turn = next(iter(still_to_play(state)), None)
    return View(min(state.rounds_played + 1, rounds), rounds, turn, seats)


def redraw(state: State, seat: int | None, rng: Random) -> None:
    """Roll anew each die that the seat cannot see. Bots decide on the result, so they cannot cheat."""
    for owner, hand in enumerate(state.hands):
        if owner != seat and hand.secret is not None:
            hand.secret = rng.randint(1, 6)

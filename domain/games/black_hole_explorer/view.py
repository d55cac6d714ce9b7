"""What a viewer sees."""

from msgspec import Struct

from domain.codec import clone
from domain.games.black_hole_explorer.components import Zone
from domain.games.black_hole_explorer.state import Ship, State, StepName, Turn


class View(Struct):
    """Nothing is secret, so everyone gets the same view."""

    round: int
    round_limit: int
    step: StepName
    seat: int
    last_mover: int | None
    ships: list[Ship]
    turns: list[Turn]
    event_cards_left: dict[Zone, int]
    result_cards_left: int
    ending: str | None
    winner: int | None


def view_of(state: State, round_limit: int) -> View:
    return View(
        round=state.round,
        round_limit=round_limit,
        step=state.step,
        seat=state.seat,
        last_mover=state.last_mover,
        ships=[clone(ship) for ship in state.ships],
        turns=[clone(turn) for turn in state.turns],
        event_cards_left={zone: len(deck) for zone, deck in state.event_decks.items()},
        result_cards_left=len(state.result_deck),
        ending=state.ending,
        winner=state.winner,
    )

import pytest

from domain.contract.chance import Dice
from domain.contract.game import Ask, Result
from domain.games.black_hole_explorer.events.flight import DiceTaken
from tests.domain.games.black_hole_explorer.positions import (
    after_a_quiet_move,
    flying,
    pass_turn,
    place,
    refit,
)


def adrift(**ship):
    """Seat 1 has just begun a turn with no energy."""
    table = flying()
    refit(table, 1, energy=0, **ship)
    pass_turn(table)
    return table


def test_bh6_a_ship_with_no_energy_drops_every_turn():
    table = adrift(orbit=1)
    table.roll(1, 1)
    assert place(table, 1) == (2, 2)
    pass_turn(table)
    assert place(table, 1) == (3, 2)


def test_bh6_one_energy_holds_an_orbit():
    table = flying()
    refit(table, 1, energy=1)
    pass_turn(table)
    assert place(table, 1) == (1, 0)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((1, 5), (2, 5)),
        ((1, 7), (2, 6)),
        ((1, 6), (2, 6)),
        ((7, 3), (8, 3)),
        ((7, 9), (8, 8)),
        ((7, 11), (8, 9)),
    ],
)
def test_bh24_a_drifting_ship_sinks_to_the_nearest_angle_and_ties_go_forward(before, after):
    table = adrift(orbit=before[0], square=before[1], flown=9)
    assert (place(table, 1), table.state.ships[1].flown) == (after, 0)
    assert table.waiting == Dice("the move", 1, count=2)


def test_bh24_a_ship_that_sinks_into_the_hole_does_not_move():
    assert adrift(orbit=8, square=5).waiting == Dice("a wormhole", 1, count=2)


def test_bh29_the_match_ends_with_no_winner_after_the_last_round():
    table = flying(round_limit=2)
    for _ in range(3):
        pass_turn(table)
    assert table.waiting == Ask({1: "dice"})
    pass_turn(table)
    assert table.waiting == Result((), "round_limit", (0, 0))


def test_bh29_the_limit_is_200_rounds_unless_set():
    assert flying().game.options_type().round_limit == 200


def test_bh30_a_ship_that_can_buy_no_dice_is_not_asked():
    assert adrift().each(DiceTaken)[-1] == DiceTaken(1, count=2, energy_spent=0, adrift=True)


def test_bh30_a_ship_that_cannot_launch_is_not_asked():
    assert after_a_quiet_move(orbit=6, probes=0).waiting == Ask({1: "dice"})

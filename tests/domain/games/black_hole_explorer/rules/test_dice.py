import pytest

from domain.contract.chance import Dice
from domain.contract.game import Ask
from domain.games.black_hole_explorer.actions import Move
from tests.domain.games.black_hole_explorer.positions import (
    at_the_zone,
    flying,
    move,
    place,
    refuses,
)


def test_bh4_a_ship_moves_by_two_free_dice():
    table = flying()
    move(table, 2, 3)
    assert (place(table), table.state.ships[0].energy) == ((1, 5), 12)
    assert table.waiting == Ask({1: "dice"})


@pytest.mark.parametrize("extra", [1, 2])
def test_bh4_an_extra_die_costs_one_energy(extra):
    table = flying()
    move(table, *[2] * (2 + extra))
    assert (place(table), table.state.ships[0].energy) == ((1, 4 + 2 * extra), 12 - extra)


@pytest.mark.parametrize(("energy", "extra"), [(12, 3), (12, -1), (1, 2)])
def test_bh4_at_most_two_extra_dice_and_no_more_than_the_energy(energy, extra):
    refuses(flying(energy=energy), Move(extra), "BH4")


def test_bh22_dice_are_bought_before_the_roll():
    table = flying()
    table.act(0, Move(extra_dice=1))
    assert (table.waiting, table.state.ships[0].energy) == (Dice("the move", 0, count=3), 11)
    refuses(at_the_zone(orbit=2), Move(extra_dice=1), "BH22")

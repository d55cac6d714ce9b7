import pytest

from domain.contract.chance import Dice
from domain.contract.game import Ask
from domain.games.black_hole_explorer.actions import Climb, Drop, Stay
from tests.domain.games.black_hole_explorer.positions import (
    at_the_zone,
    flying,
    move,
    place,
    refuses,
)


def test_bh5_dropping_is_free():
    table = at_the_zone(orbit=3)
    table.act(0, Drop())
    assert (place(table), table.state.ships[0].energy) == ((4, 0), 12)


def test_bh5_climbing_costs_one_energy():
    table = at_the_zone(orbit=3)
    table.act(0, Climb())
    assert (place(table), table.state.ships[0].energy) == ((2, 0), 11)


def test_bh5_a_ship_that_spent_its_last_energy_cannot_climb():
    table = flying(orbit=3, square=17, flown=17, energy=1)
    move(table, 1, 1, 1)
    refuses(table, Climb(), "BH5")


def test_bh5_orbits_change_only_in_the_zone():
    refuses(flying(square=5, flown=30), Drop(), "BH5")


def test_bh5_a_ship_passes_the_zone_if_its_lap_is_not_done():
    table = flying(orbit=3, square=18, flown=17)
    move(table, 1, 2)
    assert place(table) == (3, 1)
    assert table.waiting == Ask({1: "dice"})


@pytest.mark.parametrize("squares_left", [0, 3])
def test_bh23_a_ship_with_a_lap_done_stops_in_the_zone(squares_left):
    table = at_the_zone(orbit=4, squares_left=squares_left)
    assert place(table) == (4, 0)
    assert table.actions(0) == [Stay(), Drop(), Climb()]


@pytest.mark.parametrize(("choice", "orbit"), [(Stay(), 4), (Drop(), 5), (Climb(), 3)])
def test_bh23_it_then_flies_the_rest_of_its_roll(choice, orbit):
    table = at_the_zone(orbit=4, squares_left=4)
    table.act(0, choice)
    assert place(table) == (orbit, 4)
    assert table.waiting == Ask({1: "dice"})


@pytest.mark.parametrize(("choice", "flown"), [(Stay(), 18 + 4), (Drop(), 4), (Climb(), 4)])
def test_bh23_staying_keeps_the_lap_and_a_new_orbit_starts_one(choice, flown):
    table = at_the_zone(orbit=4, squares_left=4)
    table.act(0, choice)
    assert table.state.ships[0].flown == flown


def test_bh23_a_long_roll_can_reach_the_zone_twice():
    table = flying(orbit=7, square=10, flown=10)
    move(table, 6, 6, 1)
    table.act(0, Drop())
    assert (place(table), table.state.turn.squares_left) == ((8, 0), 1)
    assert table.waiting == Ask({0: "orbit"})


def test_bh23_dropping_from_orbit_8_is_falling_in():
    table = at_the_zone(orbit=8, squares_left=3)
    table.act(0, Drop())
    assert table.waiting == Dice("a wormhole", 0, count=2)

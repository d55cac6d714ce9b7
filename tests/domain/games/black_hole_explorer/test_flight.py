import pytest

from domain.contract.chance import Dice
from domain.contract.game import Ask, Result
from domain.games.black_hole_explorer.actions import Climb, Drop, Move, Stay
from domain.games.black_hole_explorer.events import DiceTaken
from tests.domain.games.black_hole_explorer.positions import (
    after_a_quiet_move,
    at_the_zone,
    flying,
    move,
    pass_turn,
    refit,
    refuses,
)


def place(table, seat=0):
    ship = table.state.ships[seat]
    return ship.orbit, ship.square


def adrift(**ship):
    """Seat 1 has just begun a turn with no energy."""
    table = flying()
    refit(table, 1, energy=0, **ship)
    pass_turn(table)
    return table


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


def test_bh20_eight_orbits_in_three_zones():
    orbits = flying().game.content.orbits
    assert [orbit.squares for orbit in orbits] == [24, 22, 20, 18, 16, 14, 12, 10]
    assert [orbit.zone for orbit in orbits] == ["safe"] * 2 + ["warning"] * 3 + ["danger"] * 3


def test_bh20_ships_start_in_the_zone_of_orbit_1_and_share_squares():
    table = flying()
    assert place(table, 0) == place(table, 1) == (1, 0)
    move(table, 2, 3)
    move(table, 1, 4)
    assert place(table, 0) == place(table, 1) == (1, 5)


def test_bh20_there_is_no_orbit_above_the_first():
    refuses(at_the_zone(orbit=1), Climb(), "BH20")


def test_bh22_dice_are_bought_before_the_roll():
    table = flying()
    table.act(0, Move(extra_dice=1))
    assert (table.waiting, table.state.ships[0].energy) == (Dice("the move", 0, count=3), 11)
    refuses(at_the_zone(orbit=2), Move(extra_dice=1), "BH22")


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

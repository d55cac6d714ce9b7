from domain.games.black_hole_explorer.actions import Climb
from tests.domain.games.black_hole_explorer.positions import at_the_zone, flying, move, place, refuses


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

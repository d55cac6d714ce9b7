import pytest

from domain.contract.chance import Dice, Draw
from domain.contract.game import Ask, Result
from domain.games.black_hole_explorer.actions import (
    BuildShip,
    Climb,
    Dock,
    Drop,
    HoldProbe,
    LaunchProbe,
    Move,
    Stay,
)
from tests.domain.games.black_hole_explorer.positions import (
    after_a_quiet_move,
    at_the_zone,
    drawing,
    flying,
    move,
    pass_turn,
    refit,
    refuses,
)

NEXT_TURN = Ask({1: "dice"})


def fallen(**ship):
    table = at_the_zone(orbit=8, **ship)
    table.act(0, Drop())
    return table


def docked(results, players=2):
    table = flying(players, probes=0, results=results)
    table.act(0, Dock())
    return table


@pytest.mark.parametrize(("orbit", "highest"), [(6, 2), (7, 4)])
@pytest.mark.parametrize("die", range(1, 7))
def test_bh8_a_probe_succeeds_more_often_further_in(orbit, highest, die):
    table = after_a_quiet_move(orbit)
    table.act(0, LaunchProbe())
    table.roll(die)
    assert isinstance(table.waiting, Draw) == (die <= highest)
    assert (table.state.ships[0].probes, table.state.ships[0].energy) == (0, 11)


def test_bh8_from_the_inner_orbit_a_probe_always_earns_a_result():
    table = after_a_quiet_move(orbit=8)
    table.act(0, LaunchProbe())
    table.draw("marble-earth")
    assert table.state.ships[0].results == ["marble-earth"]
    assert "marble-earth" not in table.state.result_deck.undrawn


def test_bh8_there_is_no_launch_outside_the_danger_zone():
    assert after_a_quiet_move(orbit=5).waiting == NEXT_TURN
    refuses(flying(orbit=5), LaunchProbe(), "BH8")


def test_bh8_a_launch_comes_after_the_move_and_the_event():
    refuses(flying(orbit=6), LaunchProbe(), "BH8")
    table = drawing("penrose-process")
    assert (table.state.ships[0].energy, table.waiting) == (15, Ask({0: "launch"}))


def test_bh8_a_launch_needs_energy():
    assert drawing("blinded-sensors", energy=1).waiting == NEXT_TURN


def test_bh8_a_probe_may_be_held():
    table = after_a_quiet_move(orbit=6)
    table.act(0, HoldProbe())
    assert (table.state.ships[0].probes, table.state.ships[0].energy, table.waiting) == (1, 12, NEXT_TURN)


def test_bh9_a_ship_goes_home_only_with_no_probe_aboard():
    refuses(at_the_zone(orbit=1, probes=1, results=2), Dock(), "BH9")
    assert Dock() in at_the_zone(orbit=1, probes=0).actions(0)


def test_bh10_two_sixes_win_through_a_wormhole():
    table = fallen()
    table.roll(6, 6)
    assert table.waiting == Result((0,), "wormhole", (0, 0))


@pytest.mark.parametrize("dice", [(6, 5), (5, 6), (1, 1)])
def test_bh10_any_other_roll_means_a_new_ship(dice):
    table = fallen()
    table.roll(*dice)
    assert table.waiting == Dice("funding", 0)


@pytest.mark.parametrize(("results", "lowest"), [(1, 5), (2, 3)])
@pytest.mark.parametrize("die", range(1, 7))
def test_bh11_more_results_need_a_lower_roll(results, lowest, die):
    table = docked(results)
    table.roll(die)
    assert table.waiting == (Result((0,), "nobel_prize", (results, 0)) if die >= lowest else NEXT_TURN)


def test_bh11_three_results_always_win():
    assert docked(results=3).waiting == Result((0,), "nobel_prize", (3, 0))


def test_bh11_if_the_first_ship_fails_the_next_has_its_chance():
    table = docked(results=2)
    table.roll(2)
    refit(table, 1, probes=0, results=1)
    table.act(1, Dock())
    table.roll(5)
    assert table.waiting.winners == (1,)


def test_bh25_a_ship_docks_without_a_lap_but_changes_no_orbit():
    table = flying(probes=0, square=22)
    move(table, 3, 3)
    assert table.actions(0) == [Dock(), Stay()]
    refuses(table, Drop(), "BH5")


def test_bh25_a_ship_docks_for_free_right_after_climbing():
    table = at_the_zone(orbit=2, squares_left=4, probes=0, results=3, energy=1)
    table.act(0, Climb())
    table.act(0, Dock())
    assert (table.waiting.winners, table.state.ships[0].energy) == ((0,), 0)


def test_bh25_a_ship_docks_only_from_the_zone_of_orbit_1():
    refuses(at_the_zone(orbit=2, probes=0), Dock(), "BH25")
    refuses(flying(probes=0, square=1), Dock(), "BH25")


def test_bh25_the_poorest_ship_can_just_make_it():
    table = flying(players=1, engines=1, energy=6, orbit=6)
    move(table, 3, 4)
    table.act(0, LaunchProbe())
    table.roll(1)
    table.draw("bent-light")
    for squares in (14, 16, 18, 20, 22):
        refit(table, 0, square=squares - 2, flown=squares - 2)
        move(table, 1, 1)
        table.act(0, Climb())
    table.act(0, Dock())
    assert (table.waiting, table.state.ships[0].energy) == (Dice("the Nobel Prize", 0), 0)


def test_bh26_one_probe_a_turn():
    table = after_a_quiet_move(orbit=8, probes=3)
    table.act(0, LaunchProbe())
    table.draw("bent-light")
    assert (table.state.ships[0].probes, table.waiting) == (2, NEXT_TURN)


def test_bh27_a_ship_that_docks_with_no_result_takes_no_more_turns():
    table = docked(results=0)
    pass_turn(table)
    assert (table.state.round, table.waiting) == (2, NEXT_TURN)


def test_bh27_if_all_fail_nobody_wins():
    table = docked(results=1)
    table.roll(4)
    refit(table, 1, probes=0)
    table.act(1, Dock())
    assert table.waiting == Result((), "all_out", (1, 0))


def test_bh28_a_new_ship_has_new_funding_and_no_results_and_starts_next_turn():
    table = fallen(results=2, hull=3)
    table.roll(1, 2)
    table.roll(1)
    assert table.actions(0) == [BuildShip(probes=1, engines=1)]
    table.act(0, BuildShip(probes=1, engines=1))
    ship = table.state.ships[0]
    assert (ship.orbit, ship.square, ship.hull, ship.energy, ship.results) == (1, 0, 0, 6, [])
    assert (table.waiting, list(table.game.faults(table.state))) == (NEXT_TURN, [])
    pass_turn(table)
    assert Move() in table.actions(0)


def test_bh28_a_solo_match_is_scored_by_its_rounds():
    table = flying(players=1)
    for _ in range(4):
        pass_turn(table)
    refit(table, 0, square=0, probes=0, results=3)
    table.act(0, Dock())
    assert table.waiting == Result((0,), "nobel_prize", (5,))


def test_bh34_a_probe_brings_no_fourth_result():
    table = after_a_quiet_move(orbit=8, results=3)
    table.act(0, LaunchProbe())
    assert (len(table.state.ships[0].results), table.waiting) == (3, NEXT_TURN)

import pytest

from domain.contract.chance import Dice
from domain.contract.game import Ask
from domain.games.black_hole_explorer.actions import BuildShip, Move
from domain.games.black_hole_explorer.game import BlackHoleExplorer
from domain.table import Table
from tests.domain.games.black_hole_explorer.positions import flying, funded, refuses


def test_bh1_funding_is_a_die_times_ten_million():
    table = funded(1, 2, 3, 4, 5, 6)
    assert [ship.funding for ship in table.state.ships] == [10, 20, 30, 40, 50, 60]


def test_bh2_each_part_costs_five_million():
    table = funded(3)
    refuses(table, BuildShip(probes=2, shielding=2, hull=1, engines=2), "BH2")
    built = table.act(0, BuildShip(probes=1, shielding=2, hull=0, engines=3))[0]
    ship = table.state.ships[0]
    assert (built.cost, ship.probes, ship.shielding, ship.hull, ship.engines) == (30, 1, 2, 0, 3)


@pytest.mark.parametrize("part", ["probes", "shielding", "hull", "engines"])
@pytest.mark.parametrize("count", [-1, 4])
def test_bh2_a_ship_has_at_most_three_of_a_part(part, count):
    refuses(funded(6), BuildShip(**{"probes": 1, "engines": 1, part: count}), "BH2")


def test_bh2_the_poorest_has_one_design_and_the_richest_has_all():
    table = funded(1, 6)
    assert table.actions(0) == [BuildShip(probes=1, engines=1)]
    assert len(table.actions(1)) == 3 * 4 * 4 * 3


@pytest.mark.parametrize(("engines", "energy"), [(1, 6), (2, 12), (3, 18)])
def test_bh3_each_engine_brings_six_energy(engines, energy):
    table = funded(6)
    table.act(0, BuildShip(probes=1, engines=engines))
    assert table.state.ships[0].energy == energy


def test_bh3_the_player_names_the_ship():
    table = funded(6)
    table.act(0, BuildShip(probes=1, engines=1, name="Curiosity"))
    assert table.state.ships[0].name == "Curiosity"


def test_bh21_all_are_funded_and_then_all_build_at_once():
    table = Table.start(BlackHoleExplorer, 2)
    table.roll(3)
    assert table.waiting == Dice("funding", 1)
    table.roll(4)
    assert table.waiting == Ask({0: "build", 1: "build"}, phase="building")
    table.act(1, BuildShip(probes=1, engines=1))
    assert table.waiting == Ask({0: "build"}, phase="building")
    refuses(table, Move(), "BH21")
    table.act(0, BuildShip(probes=1, engines=1))
    assert table.waiting == Ask({0: "dice"})


@pytest.mark.parametrize("design", [BuildShip(probes=1), BuildShip(engines=1)])
def test_bh21_a_ship_needs_an_engine_and_a_probe(design):
    refuses(funded(6), design, "BH21")


def test_bh21_unspent_money_buys_nothing_later():
    refuses(flying(), BuildShip(probes=3, engines=3), "BH10")

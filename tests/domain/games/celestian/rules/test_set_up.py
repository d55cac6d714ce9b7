import pytest

from domain.contract.game import Ask
from domain.games.celestian.game import Celestian
from domain.table import Table


def test_ce1_twelve_ships_start_in_and_beside_the_home_system():
    state = Table.start(Celestian, 2).state
    assert " ".join(state.fleet(0)) == "b3 b4 c2 c3 c4 c5 d2 d3 d4 d5 e3 e4"
    assert " ".join(state.fleet(1)) == "j11 j12 k10 k11 k12 k13 l10 l11 l12 l13 m11 m12"


@pytest.mark.parametrize(
    ("players", "homes"), [(2, ["c3", "k11"]), (3, ["c3", "c11", "k11"]), (4, ["c3", "c11", "k11", "k3"])]
)
def test_ce21_homes_and_turns_go_clockwise_from_seat_0(players, homes):
    table = Table.start(Celestian, players)
    for seat, home in enumerate(homes):
        assert table.state.ships[home] == seat
        assert table.waiting == Ask({seat: "move"})
        table.act(seat, table.actions(seat)[0])
    assert (table.state.round, table.state.turn) == (2, 0)


def test_each_baron_starts_with_the_home_system():
    assert Table.start(Celestian, 3).state.occupiers == {"Altair": 0, "Gemma": 1, "Izar": 2}

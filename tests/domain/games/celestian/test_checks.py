from random import Random

import pytest

from domain.contract.game import Ask
from domain.games.celestian.game import Celestian
from domain.table import Table
from tests.domain.games.celestian.positions import (
    play,
    position,
)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_play_keeps_the_ships_and_systems_in_order(players):
    table, rng = Table.start(Celestian, players), Random(players)
    while isinstance(table.waiting, Ask):
        seat = table.state.turn
        table.act(seat, rng.choice(table.actions(seat)))
        assert not list(table.game.faults(table.state))


def test_faults_notice_a_missing_ship_and_a_wrong_occupier():
    table = position("c3 f6", "n14")
    del table.state.ships["c3"]
    assert list(table.game.faults(table.state)) == [
        "Seat 0 has 1 ships and has lost 10.",
        "The occupier of Altair is not the one that its ships show.",
    ]


def test_tallies_tell_a_surprise_attack_from_a_capture():
    table = position("@b2", "c3 c4")
    facts = play(table, "@b2-c3") + play(table, "c4-c3")
    assert list(table.game.tally(facts, table.waiting)) == [
        "hyperspace exit",
        "surprise attack",
        "step",
        "capture",
        "Altair occupied",
    ]

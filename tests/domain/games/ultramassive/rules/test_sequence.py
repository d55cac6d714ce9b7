from random import Random

import pytest

from domain.contract.chance import Dice
from domain.contract.game import Ask, Result
from domain.games.ultramassive.actions import EndTurn, OrbitChannel
from domain.games.ultramassive.components.resources import (
    Orbit,
)
from domain.games.ultramassive.events.whole_table import RoundBegan
from domain.games.ultramassive.game import Ultramassive
from domain.table import Table
from tests.domain.games.ultramassive.positions import (
    deal,
    draft,
    end_turns,
    gaining,
    kinds,
    new_table,
    play_until,
    turns,
)


def test_um9_turns_wait_until_everyone_has_gained_and_then_all_play_at_once():
    table, _ = gaining(Orbit(1))
    table.act(0, OrbitChannel("blue", 1))
    assert table.waiting == Ask({1: "gain"}, "gain 1")
    table.act(1, OrbitChannel("blue", 1))
    assert table.waiting == Ask({0: "turn", 1: "turn"}, "turns 1")


def test_um9_turns_begin_at_once_when_the_draft_leaves_nothing_to_choose():
    table = deal(new_table(), ["discovery"] * 3, ["discovery"] * 3)
    draft(table, *["discovery"] * 4)
    assert table.state.step == "turns"
    assert [hole.counters for hole in table.state.holes] == [2, 2]


def test_um9_learners_may_take_turns_one_at_a_time_clockwise_from_the_starter():
    table, _ = turns(players=3, starter=1, one_at_a_time=True)
    for seat in (1, 2, 0):
        assert table.waiting == Ask({seat: "turn"})
        table.act(seat, EndTurn())
    assert table.state.round == 2


def test_um10_the_next_player_clockwise_starts_the_next_round():
    table = play_until(new_table(players=4, starter=2), Random(1), lambda state: False)
    assert [event.starter for event in table.events if isinstance(event, RoundBegan)] == [2, 3, 0, 1, 2, 3]


def test_um30_a_die_chooses_the_first_starting_player():
    table = Table.start(Ultramassive, 3)
    assert table.waiting == Dice("the starting player", sides=3)
    table.roll(3)
    assert table.state.starter == 2


def test_um20_black_holes_start_at_mass_1_and_play_six_rounds():
    table = new_table()
    assert table.game.scores(table.state) == [1, 1]
    play_until(table, Random(2), lambda state: False)
    assert kinds(table.events).count("RoundEnded") == 6
    assert isinstance(table.waiting, Result)


@pytest.mark.parametrize(
    ("masses", "counters", "winners", "reason"),
    [
        ((90, 91, 50), (5, 0, 9), (1,), "most_mass"),
        ((91, 91, 50), (2, 1, 9), (0,), "most_counters"),
        ((91, 50, 91), (1, 9, 1), (0, 2), "shared_win"),
    ],
)
def test_um20_most_mass_wins_and_then_most_discovery_counters(masses, counters, winners, reason):
    table, _ = turns(players=3, blue={5: 8})
    table.state.round = 6
    for hole in table.state.holes:
        hole.mass, hole.counters = masses[hole.seat], counters[hole.seat]
    end_turns(table)
    assert table.waiting == Result(winners, reason, masses)


def test_um20_mass_100_is_no_cap_and_ends_nothing():
    table, hole = turns(Orbit(1), mass=99, blue={5: 8})
    table.act(0, OrbitChannel("blue", 1))
    end_turns(table)
    assert (hole.mass, table.state.round) == (107, 2)

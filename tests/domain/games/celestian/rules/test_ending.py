import pytest

from domain.contract.game import Ask, Result
from domain.games.celestian import events
from tests.domain.games.celestian.positions import FOUR_SYSTEMS, play, position


def test_ce26_a_baron_with_no_ships_is_out_and_is_skipped():
    table = position("f6", "f5", "n14")
    assert events.BaronEliminated(1) in play(table, "f6-f5")
    assert table.waiting == Ask({2: "move"})


def test_ce26_rounds_go_on_without_the_first_baron():
    table = position("f6", "a14", "f5", turn=2)
    assert play(table, "f5-f6")[-1] == events.TurnBegan(seat=1, round=2)


def test_ce26_the_last_baron_left_wins():
    table = position("f6", "f5")
    play(table, "f6-f5")
    assert table.waiting == Result((0,), "last_fleet", (0, 0))


def test_ce26_sacrificing_a_whole_fleet_loses():
    table = position("@a1 @a2 @a3 @a4 c3", "@h8 n14")
    play(table, "c3-@b2")
    assert table.waiting == Result((1,), "last_fleet", (0, 0))


def test_ce26_barons_whose_last_ships_die_together_share_the_win():
    table = position("@a1 @a2 @a3 @a4 c3", "f6", "f5", turn=2)
    play(table, "f5-f6 @a1-@b1 f6-@d4 c3-@b2")
    assert table.waiting == Result((0, 2), "mutual_annihilation", (0, 0, 0))


def test_ce27_the_limit_is_100_whole_rounds():
    table = position("c3", "n14", in_round=100)
    play(table, "c3-c4")
    assert table.waiting == Ask({1: "move"})
    play(table, "n14-n13")
    assert table.waiting == Result((0,), "round_limit", (1, 0))


@pytest.mark.parametrize(
    ("first", "second", "winners"),
    [("a1 c3 a5 a6", "n14 k11 g7", (1,)), ("a1 c3 a5", "n14 k11", (0,)), ("a1 c3", "n14 k11", (0, 1))],
)
def test_ce27_most_systems_then_most_ships_then_shared(first, second, winners):
    table = position(first, second, round_limit=1)
    play(table, "a1-a2 n14-n13")
    assert table.waiting.winners == winners


def test_ce27_a_claim_that_stands_through_the_last_round_wins_by_occupation():
    table = position(f"{FOUR_SYSTEMS} f7", "n14", round_limit=1)
    play(table, "f7-g7 n14-n13")
    assert table.waiting.reason == "occupation"

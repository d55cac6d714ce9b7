import pytest

from domain.contract.game import Ask, Result
from domain.games.celestian import events
from domain.games.celestian.game import Celestian
from domain.table import Table
from tests.domain.games.celestian.positions import FOUR_SYSTEMS, play, position


@pytest.mark.parametrize("fleet", ["c3", "c3 d4", "c3 c4 d3 d4"])
def test_ce8_one_to_four_ships_occupy_a_system(fleet):
    assert position(fleet, "n14").state.occupiers == {"Altair": 0}


def test_ce8_a_shared_system_is_nobodys_until_one_baron_leaves():
    table = position("e4", "c3")
    assert events.SystemLost(1, "Altair") in play(table, "e4-d4")
    assert table.state.occupiers == {}
    assert events.SystemOccupied(0, "Altair") in play(table, "c3-b3")


def test_ce8_capturing_the_garrison_takes_the_system():
    table = position("e4", "d4 n14")
    play(table, "e4-d4")
    assert table.state.occupiers == {"Altair": 0}


def test_ce8_hyperspace_is_no_part_of_a_sector():
    table = position("c3", "@c3")
    assert table.state.occupiers == {"Altair": 0}
    play(table, "c3-@b2")
    assert table.state.occupiers == {}


def test_ce9_five_systems_held_for_a_complete_turn_win():
    table = position(f"{FOUR_SYSTEMS} f7", "n14")
    play(table, "f7-g7")
    assert table.waiting == Ask({1: "move"})
    play(table, "n14-n13")
    assert table.waiting == Result((0,), "occupation", (5, 0))


def test_ce9_four_systems_do_not():
    table = position(f"{FOUR_SYSTEMS} f7", "n14")
    play(table, "f7-f8 n14-n13")
    assert table.waiting == Ask({0: "move"})


def test_ce25_the_others_are_warned():
    table = position(f"{FOUR_SYSTEMS} f7", "n14")
    assert events.ThroneClaimed(0, ("Altair", "Bharani", "Capella", "Deneb", "Electra")) in play(
        table, "f7-g7"
    )
    assert "{seat:0} is about to win" in table.game.prompt(table.state, 1)


def test_ce25_entering_one_of_the_systems_breaks_the_claim():
    table = position(f"{FOUR_SYSTEMS} f7", "@c3")
    assert events.ClaimBroken(0, by=1) in play(table, "f7-g7 @c3-d4")
    assert table.waiting == Ask({0: "move"})


def test_ce25_any_five_will_do_so_a_sixth_system_is_a_spare():
    table = position(f"{FOUR_SYSTEMS} c11 f7", "@c3")
    play(table, "f7-g7 @c3-d4")
    assert table.waiting == Result((0,), "occupation", (5, 0))


def test_ce25_every_rival_gets_a_move():
    table = position(f"{FOUR_SYSTEMS} f7", "n14", "a14", "n1")
    play(table, "f7-g7 n14-n13 a14-a13")
    assert table.waiting == Ask({3: "move"})
    play(table, "n1-n2")
    assert table.waiting.winners == (0,)


def test_ce25_a_claim_once_broken_stays_broken_though_a_fifth_system_comes_back():
    table = position(f"{FOUR_SYSTEMS} f7 g11", "@c3", "h12")
    play(table, "f7-g7 @c3-d4 h12-i12")
    assert (table.game.scores(table.state), table.waiting) == ([5, 0, 0], Ask({0: "move"}))


def test_ce25_a_fifth_system_handed_over_by_a_rival_must_still_be_held_for_a_turn():
    table = position(f"{FOUR_SYSTEMS} g7 a1", "h8", turn=1)
    play(table, "h8-i8")
    assert table.waiting == Ask({0: "move"})
    play(table, "a1-a2 i8-j8")
    assert table.waiting.winners == (0,)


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


def test_each_baron_starts_with_the_home_system():
    assert Table.start(Celestian, 3).state.occupiers == {"Altair": 0, "Gemma": 1, "Izar": 2}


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

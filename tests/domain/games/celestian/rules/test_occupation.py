import pytest

from domain.contract.game import Ask, Result
from domain.games.celestian import events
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

import pytest

from domain.games.blackout_hong_kong.actions import Recover, UseAbility
from tests.domain.games.blackout_hong_kong.positions import deploying, held, me, refused


def test_bo8_the_leader_gives_a_battery_and_one_unlocked_checkmark_action():
    table = deploying("leader", checkmarks=["corner-shop", "lookout-post"])
    table.act(0, UseAbility("leader"))
    refused(table, UseAbility("clinic"), "unlocked")
    table.act(0, UseAbility("corner-shop"))
    assert (held(table), me(table).money, me(table).gps) == ({"battery": 1}, 6, 0)
    assert table.state.phase != "deploy"


def test_bo8_a_leader_with_no_checkmark_action_gives_only_the_battery():
    table = deploying("leader")
    table.act(0, UseAbility("leader"))
    assert (held(table), table.state.phase) == ({"battery": 1}, "scout")


@pytest.mark.parametrize(
    ("offer", "left", "gps"),
    [(None, {"gasoline": 1, "books": 1}, 0), (0, {"books": 1}, 1), (1, {"gasoline": 1}, 1)],
)
def test_bo8_the_scout_gives_two_dollars_and_a_gps_for_a_gasoline_or_a_book(offer, left, gps):
    table = deploying("scout", gasoline=1, books=1)
    table.act(0, UseAbility("scout", offer))
    assert (me(table).money, held(table), me(table).gps) == (6, left, gps)


@pytest.mark.parametrize(("offer", "money", "left"), [(None, 7, {"tools": 1}), (0, 10, {})])
def test_bo8_the_mechanic_gives_three_dollars_and_three_more_for_a_tool(offer, money, left):
    table = deploying("mechanic", tools=1)
    table.act(0, UseAbility("mechanic", offer))
    assert (me(table).money, held(table)) == (money, left)


def test_bo8_the_doctor_brings_back_a_chosen_card_which_scores():
    table = deploying("doctor", medipack=1, hospital=["tutor", "hotelier"])
    table.act(0, UseAbility("doctor", 0))
    table.act(0, Recover("hotelier"))
    assert (me(table).hospital, me(table).vp, held(table)) == (["tutor"], 5, {})
    assert "hotelier" in me(table).hand


def test_bo8_the_doctor_needs_a_medipack_and_a_patient():
    refused(deploying("doctor", "tutor"), UseAbility("doctor", 0), "cannot pay 1 medipack")
    refused(deploying("doctor", "tutor", medipack=1, hospital=[]), UseAbility("doctor", 0), "Nobody")

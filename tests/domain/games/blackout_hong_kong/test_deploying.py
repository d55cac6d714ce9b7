import pytest

from domain.games.blackout_hong_kong.abilities import Recover, UseAbility
from domain.games.blackout_hong_kong.deploying import Procure
from domain.games.blackout_hong_kong.rewards import Forgo, ReclaimCube
from domain.games.blackout_hong_kong.step import EndTurn
from tests.domain.games.blackout_hong_kong.kit import deploying, held, me, refused


def test_bo7_a_volunteer_gathers_at_the_die_of_its_colour():
    table = deploying("tutor", "apprentice", "clerk")
    for card, good in (("clerk", "medipack"), ("tutor", "books"), ("apprentice", "food")):
        table.act(0, Procure(card, good))
    assert (held(table), me(table).transport) == ({"medipack": 1, "food": 1, "books": 1}, 5)


@pytest.mark.parametrize(("good", "spent"), [("water", 1), ("medipack", 1), ("food", 2), ("tools", 3)])
def test_bo7_each_space_either_way_round_costs_one_transport_and_the_die_stays(good, spent):
    table = deploying("tutor")
    table.act(0, Procure("tutor", good))
    assert (held(table), me(table).transport, table.state.dice["yellow"]) == ({good: 1}, 5 - spent, "books")


def test_bo7_cards_are_optional_and_stay_on_their_slots():
    table = deploying("tutor", "mechanic")
    table.act(0, EndTurn())
    assert (held(table), me(table).money) == ({}, 4)
    assert me(table).slots[:2] == [["neighbour", "tutor"], ["hawker", "postman", "mechanic"]]


def test_bo7_only_this_rounds_cards_are_used_and_once_each():
    table = deploying("tutor", "clerk")
    table.act(0, Procure("tutor", "books"))
    refused(table, Procure("tutor", "books"), "once each")
    refused(table, Procure("neighbour", "books"), "this round")


def test_bo4_missing_transport_costs_one_vp_each_even_below_zero():
    table = deploying("tutor", transport=1)
    table.act(0, Procure("tutor", "tools"))
    assert (me(table).transport, me(table).vp) == (0, -2)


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


def test_bo31_a_volunteer_gains_all_its_cubes_of_one_resource():
    table = deploying("dockers")
    table.act(0, Procure("dockers", "tools"))
    assert (held(table), me(table).transport) == ({"tools": 3}, 4)


def test_bo31_with_25_cubes_in_use_a_gain_takes_one_off_the_rondel_or_is_forgone():
    table = deploying("dockers", books=23)
    table.act(0, Procure("dockers", "food"))
    assert (held(table), table.actions(0)) == ({"food": 1, "books": 23}, [ReclaimCube("books"), Forgo()])
    table.act(0, ReclaimCube("books"))
    table.act(0, Forgo())
    assert (held(table), table.state.phase) == ({"food": 2, "books": 22}, "scout")

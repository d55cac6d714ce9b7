import pytest

from domain.games.blackout_hong_kong.city import PlaceCube
from domain.games.blackout_hong_kong.objectives import ClosePlan, MeetGoal
from domain.games.blackout_hong_kong.planning import PlanCard
from domain.games.blackout_hong_kong.refreshing import Refresh
from domain.games.blackout_hong_kong.rewards import Forgo, ReclaimCube
from domain.games.blackout_hong_kong.step import EndTurn
from tests.domain.games.blackout_hong_kong.kit import (
    asked,
    at,
    begin,
    give,
    held,
    listed,
    me,
    position,
    refused,
)

ROUTE_A = ["lai-king", "mei-foo", "prince-edward", "lok-fu"]


def can_meet(card, **fields):
    return MeetGoal(card) in at("objectives", objectives=[card], **fields).actions(0)


def placing_blue(**fields):
    table = at("objectives", objectives=["librarian"], **{"books": 2} | fields)
    table.act(0, MeetGoal("librarian"))
    return table


def test_bo4_a_battery_stands_in_for_any_resource_by_the_players_choice():
    table = at("objectives", objectives=["welder"], tools=1, gasoline=1, battery=1)
    assert {action.batteries for action in listed(table, MeetGoal)} == {(), ("tools",), ("gasoline",)}
    table.act(0, MeetGoal("welder", batteries=("tools",)))
    assert (held(table), me(table).money) == ({"tools": 1}, 4)


def test_bo4_bo36_a_battery_is_bought_for_five_dollars_as_part_of_the_payment():
    table = at("objectives", objectives=["librarian"], battery=1, money=6)
    table.act(0, MeetGoal("librarian", batteries=("books", "books")))
    assert (held(table), me(table).money) == ({}, 1)


def test_bo4_the_same_money_cannot_buy_a_battery_and_pay_the_price():
    assert not listed(at("objectives", objectives=["market-porter"], money=6), MeetGoal)
    assert listed(at("objectives", objectives=["market-porter"], money=7), MeetGoal)


def test_bo9_resources_are_paid_from_the_rondel():
    assert held(placing_blue(books=3)) == {"books": 1}
    assert not can_meet("librarian", books=1, water=1)


def test_bo9_completing_is_optional():
    table = at("objectives", objectives=["librarian"], books=2)
    table.act(0, EndTurn())
    assert (me(table).objectives, held(table)) == (["librarian"], {"books": 2})


def test_bo9_a_colour_set_is_met_within_one_slot_in_any_order_and_stays_there():
    assert not can_meet("night-market", slots=[["tutor"], ["hawker", "clerk"], [], []])
    assert not can_meet("temple-keeper", water=1, slots=[["tutor", "clerk"], ["neighbour"], [], []])
    slots = [[], ["clerk", "scout", "tutor", "hawker"], [], []]
    table = at("objectives", objectives=["night-market"], slots=slots)
    table.act(0, MeetGoal("night-market"))
    assert me(table).slots[1] == ["clerk", "scout", "tutor", "hawker"]


def test_bo9_scout_tiles_are_shown_and_not_spent():
    assert not can_meet("bookbinder", tools=1, tiles=["wet-market"])
    table = at("objectives", objectives=["bookbinder"], tools=1, tiles=["comic-shop"])
    table.act(0, MeetGoal("bookbinder"))
    assert me(table).tiles == ["comic-shop"]


def test_bo40_a_face_down_tile_counts_as_a_tile_of_no_kind():
    assert can_meet("cartographer", books=1, tiles=["wet-market"], face_down_tiles=1)
    assert not can_meet("cartographer", books=1, tiles=["wet-market"])
    assert not can_meet("bookbinder", tools=1, face_down_tiles=3)


@pytest.mark.parametrize("gap", ROUTE_A)
def test_bo9_a_crisis_route_needs_an_unbroken_chain_of_own_cubes_ends_included(gap):
    assert can_meet("kowloon-cable", cubes=ROUTE_A)
    table = position(
        objectives=["kowloon-cable", "librarian"], books=2, cubes=[c for c in ROUTE_A if c != gap]
    )
    give(table, 1, cubes=[gap])
    refused(begin(table, "objectives"), MeetGoal("kowloon-cable"), "unbroken chain")


def test_bo10_a_completed_volunteer_goes_to_the_hand_and_gives_its_cube():
    table = placing_blue()
    assert ("librarian" in me(table).hand, me(table).objectives) == (True, [])
    assert asked(table) == {0: "place a cube"}


def test_bo10_a_completed_plan_goes_to_the_checkmark_area_and_gives_vp_and_money():
    table = at("objectives", objectives=["kowloon-cable"], cubes=ROUTE_A)
    table.act(0, MeetGoal("kowloon-cable"))
    assert (me(table).checkmarks, me(table).vp, me(table).money) == (["kowloon-cable"], 7, 7)
    assert "kowloon-cable" not in me(table).hand


@pytest.mark.parametrize(("location", "spent"), [("lion-rock", 0), ("ho-man-tin", 1), ("lai-king", 2)])
def test_bo11_a_cube_is_free_next_to_ones_own_and_costs_a_transport_for_each_skip(location, spent):
    table = placing_blue()
    table.act(0, PlaceCube(location))
    assert (me(table).cubes, me(table).transport) == (["lok-fu", location], 5 - spent)


def test_bo11_a_cube_goes_on_the_named_colour_with_rivals_but_never_with_ones_own():
    table = placing_blue(cubes=["lok-fu", "lion-rock"])
    refused(table, PlaceCube("prince-edward"), "must go on blue")
    refused(table, PlaceCube("lion-rock"), "never one of your own")
    table.act(0, PlaceCube("kai-tak"))
    assert all("kai-tak" in player.cubes for player in table.state.players)


def test_bo11_with_cubes_on_all_of_a_colour_another_colour_is_used():
    blue = [place.id for place in position().game.content.locations if place.colour == "blue"]
    assert listed(placing_blue(cubes=blue[1:]), PlaceCube) == [PlaceCube(blue[0])]
    assert len(listed(placing_blue(cubes=blue), PlaceCube)) == 35 - len(blue)


def test_bo11_some_rewards_allow_any_colour():
    table = at("objectives", objectives=["market-porter"], food=1)
    table.act(0, MeetGoal("market-porter"))
    assert len(listed(table, PlaceCube)) == 34


def test_bo39_a_cube_may_be_declined():
    table = placing_blue()
    table.act(0, Forgo())
    assert (me(table).cubes, table.state.phase) == (["lok-fu"], "scout")


def test_bo31_a_cube_for_the_map_comes_off_the_rondel_when_none_is_left():
    table = at("objectives", objectives=["wholesaler"], books=24)
    table.act(0, MeetGoal("wholesaler"))
    table.act(0, ReclaimCube("books"))
    table.act(0, PlaceCube("beacon-hill"))
    assert (held(table), len(me(table).cubes)) == ({"books": 23}, 2)


def test_bo12_goals_are_met_in_any_order_each_once_and_each_gives_its_effect():
    table = at("objectives", objectives=["typhoon-shelter"], tools=2, books=2)
    refused(table, ClosePlan("typhoon-shelter"), "once one of them is met")
    table.act(0, MeetGoal("typhoon-shelter", 1))
    assert (me(table).vp, table.state.due.cubes, me(table).marks) == (2, ["purple"], {"typhoon-shelter": [1]})
    table.act(0, Forgo())
    refused(table, MeetGoal("typhoon-shelter", 1), "already")
    table.act(0, EndTurn())
    assert me(table).objectives == ["typhoon-shelter"]


def test_bo12_closing_early_gives_the_completion_effect_but_no_bonus():
    table = at("objectives", emergency_plan="open-the-tunnel", marks={"open-the-tunnel": [1]})
    table.act(0, ClosePlan("open-the-tunnel"))
    assert (me(table).vp, me(table).checkmarks, me(table).emergency_plan) == (1, ["open-the-tunnel"], None)


def test_bo12_bo41_the_last_goal_closes_the_card_with_its_bonus():
    table = at("objectives", objectives=["typhoon-shelter"], marks={"typhoon-shelter": [1]}, water=2)
    table.act(0, MeetGoal("typhoon-shelter", 0))
    assert (me(table).vp, me(table).checkmarks, me(table).marks) == (2 + 1 + 4, ["typhoon-shelter"], {})


def test_bo13_one_power_goal_gives_ten_vp_and_opens_slot_four():
    table = at("objectives", medipack=1, tools=1, gasoline=1, books=1)
    table.act(0, MeetGoal("restart-the-turbines"))
    assert (me(table).vp, me(table).power_goals, me(table).refresh_limit) == (10, ["reconnect-the-grid"], 4)
    begin(table, "plan").roll(1, 1, 1)
    assert PlanCard("tutor", 3) in table.actions(0)


def test_bo13_the_other_gives_ten_vp_and_raises_the_refresh_limit_to_six():
    table = at("objectives", money=8, slots=[["leader", "neighbour", "hawker", "postman"], [], [], []])
    table.act(0, MeetGoal("reconnect-the-grid"))
    assert (me(table).vp, me(table).open_slots) == (10, 3)
    assert not begin(table.copy(), "refresh").actions(0)
    me(table).hand.pop()
    assert Refresh(0) in begin(table, "refresh").actions(0)


def test_bo36_a_player_who_can_complete_nothing_is_not_asked():
    table = position(objectives=["librarian"])
    give(table, 1, objectives=["locksmith"], tools=2)
    assert asked(begin(table, "objectives")) == {1: "objectives"}

import pytest

from domain.games.blackout_hong_kong.actions import CleanUp
from tests.domain.games.blackout_hong_kong.positions import (
    asked,
    at,
    begin,
    give,
    held,
    me,
    position,
    refused,
)


def test_bo18_each_row_loses_its_rightmost_card_and_an_empty_one_refills():
    table = position(objectives=["florist"])
    del table.state.rows[2][1:]
    first, second, third = map(list, table.state.rows)
    cards = begin(table, "clean-up").waiting.items[:3]
    table.draw(*cards)
    assert table.state.rows == [first[:2], second[:2], list(cards)]
    assert table.state.cards.discards == [first[2], second[2], third[0]]


def test_bo18_food_must_be_sold_at_two_dollars_and_the_rest_stays():
    table = at("clean-up", food=3, water=1, battery=2, tools=1)
    assert (me(table).money, held(table)) == (4 + 6 + 1, {"tools": 1, "battery": 2})


@pytest.mark.parametrize(("gps", "money"), [(0, 9), (1, 7), (2, 5)])
def test_bo18_water_sells_at_a_dollar_or_a_gps_a_pair(gps, money):
    table = at("clean-up", water=5)
    refused(table, CleanUp(3), "takes 2 water")
    table.act(0, CleanUp(gps))
    assert (me(table).gps, me(table).money, held(table)) == (gps, money, {})


def test_bo18_bo41_one_objective_may_be_discarded_but_not_the_emergency_plan():
    table = at("clean-up", objectives=["florist", "grocer"], emergency_plan="open-the-tunnel")
    refused(table, CleanUp(discard="open-the-tunnel"), "objective spaces")
    table.act(0, CleanUp(discard="grocer"))
    assert (me(table).objectives, table.state.cards.discards[-1], table.state.round) == (
        ["florist"],
        "grocer",
        2,
    )


def test_bo36_clean_up_is_chosen_at_once_and_carried_out_in_turn_order():
    table = position(objectives=["florist"])
    give(table, 1, objectives=["grocer"])
    assert asked(begin(table, "clean-up")) == {0: "clean up", 1: "clean up"}
    table.act(1, CleanUp(discard="grocer"))
    assert table.state.players[1].objectives == ["grocer"]
    table.act(0, CleanUp(discard="florist"))
    assert table.state.cards.discards[-2:] == ["florist", "grocer"]

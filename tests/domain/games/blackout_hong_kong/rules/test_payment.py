from domain.games.blackout_hong_kong.actions import MeetGoal
from tests.domain.games.blackout_hong_kong.positions import at, held, listed, me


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

import pytest

from domain.games.blackout_hong_kong.buying import BuyCard
from domain.games.blackout_hong_kong.cleaning_up import CleanUp
from domain.games.blackout_hong_kong.planning import RoundBegan
from domain.games.blackout_hong_kong.step import EndTurn
from tests.domain.games.blackout_hong_kong.kit import (
    asked,
    at,
    begin,
    give,
    held,
    me,
    play_until,
    position,
    refused,
    view,
)


def buy_first(table, seat):
    table.act(seat, BuyCard(table.state.rows[0][0]))


def one_card_left(draw_deck):
    """Seat 0 has just emptied the first row."""
    table = position()
    del table.state.rows[0][1:]
    table.state.draw_deck = draw_deck
    buy_first(begin(table, "buy"), 0)
    return table


@pytest.mark.parametrize(("length", "price"), [(3, 4), (2, 3), (1, 2)])
def test_bo17_the_price_falls_with_the_row(length, price):
    table = position()
    del table.state.rows[0][length:]
    card = table.state.rows[0][0]
    buy_first(begin(table, "buy"), 0)
    assert (me(table).money, me(table).objectives, card in table.state.rows[0]) == (4 - price, [card], False)


def test_bo17_one_who_passed_may_buy_later_and_all_passing_in_a_row_ends_it():
    table = at("buy", money=20)
    give(table, 1, money=20)
    table.act(0, EndTurn())
    buy_first(table, 1)
    buy_first(table, 0)
    table.act(1, EndTurn())
    assert asked(table) == {0: "buy"}
    table.act(0, EndTurn())
    assert table.state.phase == "clean-up"


@pytest.mark.parametrize("fields", [{"objectives": ["welder", "florist", "grocer"]}, {"money": 3}])
def test_bo17_nobody_buys_a_fourth_objective_or_on_credit(fields):
    assert asked(at("buy", **fields)) == {1: "buy"}


def test_bo17_an_empty_row_refills_at_once_with_three_cards():
    table = one_card_left(27)
    cards = table.waiting.items[:3]
    table.draw(*cards)
    assert (table.state.rows[0], table.state.draw_deck, asked(table)) == (list(cards), 24, {1: "buy"})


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


@pytest.mark.parametrize(("draw_deck", "last_round"), [(6, None), (3, 2)])
def test_bo38_the_deck_runs_out_when_its_last_card_is_drawn(draw_deck, last_round):
    table = one_card_left(draw_deck)
    table.draw(*table.waiting.items[:3])
    assert table.state.last_round == last_round


def test_bo21_the_round_is_finished_from_the_reserve_and_one_more_is_played():
    table = one_card_left(3)
    table.draw(*table.waiting.items[:3])
    reserve = view(table, 0).reserve
    play_until(table, lambda state: False)
    assert [event.round for event in table.each(RoundBegan)] == [1, 2]
    assert (table.waiting.reason, view(table, 0).reserve < reserve) == ("deck_ran_out", True)


def test_bo38_with_the_reserve_empty_too_the_discards_are_used():
    table = position()
    cards = table.state.cards
    last, *discarded = cards.undrawn[:5]
    cards.undrawn, cards.discards, table.state.draw_deck = [last], list(discarded), 0
    del table.state.rows[0][1:]
    buy_first(begin(table, "buy"), 0)
    table.draw(last)
    assert (table.waiting.items, table.waiting.count) == (tuple(discarded), 2)
    table.draw(*discarded[:2])
    assert (table.state.rows[0], asked(table)) == ([last, *discarded[:2]], {1: "buy"})

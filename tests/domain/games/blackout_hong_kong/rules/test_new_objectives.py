import pytest

from domain.games.blackout_hong_kong.actions import BuyCard, EndTurn
from domain.games.blackout_hong_kong.events.plan import RoundBegan
from tests.domain.games.blackout_hong_kong.positions import (
    asked,
    at,
    begin,
    give,
    me,
    play_until,
    position,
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

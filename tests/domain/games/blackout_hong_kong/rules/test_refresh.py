from domain.games.blackout_hong_kong.actions import EndTurn, Refresh, UseAbility
from domain.games.blackout_hong_kong.events.refresh import HandRefreshed
from tests.domain.games.blackout_hong_kong.positions import (
    asked,
    at,
    begin,
    give,
    me,
    position,
    refused,
)

FOUR_CARDS = ["caretaker", "clerk", "doctor", "scout"]


def test_bo20_a_refresh_needs_at_most_four_cards_in_hand():
    assert asked(at("refresh", hand=FOUR_CARDS)) == {0: "refresh"}
    assert at("refresh", hand=[*FOUR_CARDS, "tutor"], checkmarks=["corner-shop"]).state.round == 2


def test_bo20_the_fullest_slot_returns_to_the_hand():
    table = at("refresh", hand=["clerk"])
    refused(table, Refresh(0), "most cards")
    table.act(0, Refresh(1))
    assert (me(table).hand, me(table).slots) == (["clerk", "hawker", "postman"], [["neighbour"], [], [], []])


def test_bo20_the_player_chooses_in_a_tie():
    table = at("refresh", hand=[], slots=[["tutor"], [], ["clerk"], []])
    assert table.actions(0) == [Refresh(0), Refresh(2), EndTurn()]


def test_bo20_without_a_refresh_there_are_no_checkmark_actions():
    table = at("refresh", hand=FOUR_CARDS, checkmarks=["corner-shop"])
    table.act(0, EndTurn())
    assert (table.state.round, me(table).money, len(me(table).hand)) == (2, 4, 4)


def test_bo20_bo35_after_a_refresh_each_checkmark_action_is_used_at_most_once():
    table = at("refresh", hand=FOUR_CARDS, checkmarks=["corner-shop", "soup-kitchen"], food=1)
    table.act(0, Refresh(1))
    table.act(0, UseAbility("corner-shop"))
    refused(table, UseAbility("corner-shop"), "once a refresh")
    table.act(0, UseAbility("soup-kitchen", 0))
    assert (me(table).money, me(table).vp, table.state.round) == (6, 3, 2)


def test_bo36_refreshes_are_chosen_at_once_and_carried_out_in_turn_order():
    table = position(hand=[])
    give(table, 1, hand=[])
    assert asked(begin(table, "refresh")) == {0: "refresh", 1: "refresh"}
    table.act(1, Refresh(1))
    table.act(0, Refresh(1))
    assert [event.seat for event in table.each(HandRefreshed)] == [0, 1]

"""A `Table` plays in process, with the dice that a test gives it."""

import pytest
from turnstream_starter_game.actions import Roll, Stand
from turnstream_starter_game.game import Rules

from turnstream import IllegalAction, Table, Viewer, check_game


def table_with(*secrets, **options):
    table = Table.start(Rules, players=len(secrets), **options)
    for face in secrets:
        table.roll(face)
    return table


def roll(table, seat, *faces):
    for face in faces:
        table.act(seat, Roll())
        table.roll(face)


def stand_on(table, seat, *faces):
    roll(table, seat, *faces)
    table.act(seat, Stand())


def test_the_highest_total_that_is_not_over_scores():
    table = table_with(2, 1, 3)
    stand_on(table, 0, 6, 6)
    stand_on(table, 1, 6, 6)
    stand_on(table, 2, 6)
    assert table.state.points == [0, 1, 0]


def test_nobody_scores_if_everyone_is_over():
    table = table_with(6, 6)
    stand_on(table, 0, 4, 4)
    stand_on(table, 1, 4, 5)
    assert table.state.points == [0, 0]


def test_a_tie_is_a_shared_win():
    table = table_with(4, 4, rounds=1)
    stand_on(table, 0)
    stand_on(table, 1)
    assert table.waiting.winners == (0, 1)


def test_you_may_not_roll_once_your_open_dice_make_the_target():
    table = table_with(1, 1)
    roll(table, 0, 6, 6, 1)
    with pytest.raises(IllegalAction, match="open dice make 13"):
        table.act(0, Roll())


def test_only_you_see_your_secret_die():
    table = table_with(2, 5)
    view = table.game.view(table.state, Viewer(seat=1))
    assert [each.hand.secret for each in view.seats] == [None, 5]


def test_the_bot_rolls_on_a_low_total_and_stands_on_a_high_one():
    table = table_with(6, 1)
    assert table.game.rate(table.state, 0, [Roll(), Stand()]) == [1, 0]
    roll(table, 0, 6)
    assert table.game.rate(table.state, 0, [Roll(), Stand()]) == [0, 1]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_game_conforms(players):
    """This plays whole matches, and looks for leaks, stalls and replays that differ."""
    check_game(Rules, players)

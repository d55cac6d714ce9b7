from random import Random

import pytest

from domain.codec import clone
from domain.contract.chance import Draw
from domain.contract.event import Viewer
from domain.games.ultramassive.actions import PlayCard
from domain.games.ultramassive.events.whole_table import CardsDrawn, CardsDrawnUnseen
from domain.games.ultramassive.game import Ultramassive
from domain.table import Table
from tests.domain.games.ultramassive.positions import (
    CONTENT,
    OPTIONS,
    deal,
    end_turns,
    turns,
)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_um25_each_set_is_dealt_anew_with_one_more_option_than_players(players):
    table, _ = turns(players=players)
    end_turns(table)
    assert table.waiting == Draw("the draft", CONTENT.draft_pool, count=2 * (players + 1))
    deal(table, OPTIONS[::-1])
    offered = [[offer.option for offer in offers] for offers in table.state.draft]
    assert offered == [list(OPTIONS[::-1][: players + 1]), list(OPTIONS[: players + 1])]


def test_um26_hands_are_filled_to_5_between_rounds_in_seat_order():
    table, _ = turns(starter=0, hand=["find"] * 5)
    table.state.hands[1] = ["find"] * 5
    for seat in (1, 0, 0):
        table.act(seat, PlayCard("find"))
    assert [len(hand) for hand in table.state.hands] == [3, 4]
    end_turns(table)
    for seat, count in ((0, 2), (1, 1)):
        assert (table.waiting.seat, table.waiting.count) == (seat, count)
        table.draw(*table.waiting.items[:count])
    assert [len(hand) for hand in table.state.hands] == [5, 5]


def test_um26_discards_are_used_again_once_the_deck_runs_out():
    table, _ = turns(hand=["find"] * 5)
    table.state.deck.undrawn, table.state.deck.discards = ["star"], ["spin"]
    table.act(0, PlayCard("find"))
    table.act(0, PlayCard("find"))
    end_turns(table)
    table.draw("star")
    assert table.waiting == Draw("a hand", ("find", "find", "spin"), 0, 1)


def test_um26_a_hand_is_secret():
    table, _ = turns()
    hands = [player.hand for player in table.game.view(table.state, Viewer(0)).players]
    assert hands == [table.state.hands[0], None]
    assert [player.hand for player in table.game.view(table.state, Viewer()).players] == [None, None]
    drawn = next(event for event in table.events if isinstance(event, CardsDrawn))
    assert (drawn.seen_by(Viewer(0)), drawn.seen_by(Viewer(1))) == (drawn, CardsDrawnUnseen(0, 5))


def test_redrawing_changes_only_the_rivals_hands_and_the_deck():
    table = Table.start(Ultramassive, 3)
    table.settle(Random(3))
    before, after = clone(table.state), table.as_known_to(1, Random(4)).state
    assert [old == new for old, new in zip(before.hands, after.hands, strict=True)] == [False, True, False]
    assert not list(table.game.faults(after))

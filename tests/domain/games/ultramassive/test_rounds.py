"""The deal, the draft, the order of play, and the end."""

from random import Random

import pytest

from domain.codec import clone
from domain.contract.chance import Dice, Draw
from domain.contract.event import Viewer
from domain.contract.game import Ask, Result
from domain.games.ultramassive.actions import (
    Draft,
    EndTurn,
    LoseResource,
    OrbitChannel,
    PlaceToken,
    PlayCard,
)
from domain.games.ultramassive.game import Ultramassive
from domain.games.ultramassive.resources import (
    BlueGiant,
    MajorAntimatter,
    MinorAntimatter,
    Orbit,
    Supergiant,
)
from domain.games.ultramassive.round_events import CardsDrawn, CardsDrawnUnseen, RoundBegan
from domain.table import Table
from tests.domain.games.ultramassive.kit import (
    CONTENT,
    MAJOR,
    MINOR,
    OPTIONS,
    deal,
    draft,
    end_turns,
    gaining,
    kinds,
    lane,
    new_table,
    play_until,
    refusal,
    turns,
)


def test_um7_the_first_set_goes_clockwise_from_the_starter_and_the_second_in_reverse():
    table, order = deal(new_table(players=4, starter=2)), []
    while table.state.step == "draft":
        (seat,) = table.waiting.questions
        (drafted, *_) = table.act(seat, table.actions(seat)[0])
        order.append((drafted.draft_set, seat))
    assert order == [(0, 2), (0, 3), (0, 0), (0, 1), (1, 1), (1, 0), (1, 3), (1, 2)]


def test_um7_a_pick_takes_an_open_option_of_the_current_set():
    table = deal(new_table(), ["orbit-1", "siphon", "siphon"], ["supergiant", "supergiant", "discovery"])
    draft(table, "orbit-1")
    assert table.actions(1) == [Draft("siphon")]
    assert "UM7" in refusal(table, Draft("supergiant"), seat=1)


def test_um8_the_sheets_example_of_gaining_drafted_resources():
    table = deal(new_table())
    red = table.state.holes[0]
    draft(table, "orbit-1", "antimatter", "orbit-1", "blue-giant")
    assert sorted(red.pending, key=str) == [BlueGiant(), MinorAntimatter(), Orbit(1)]
    table.act(0, PlaceToken(MINOR, "blue", 1))
    table.act(0, OrbitChannel("blue", 1))
    table.act(0, PlaceToken("blue_giant", "blue", 1))
    assert (red.blue, red.pending) == (lane({1: 2, 2: MINOR}), ())


def test_um8_any_drafted_resource_may_come_first():
    table, _ = gaining(Orbit(1), BlueGiant(), MinorAntimatter())
    assert {getattr(action, "token", "orbit") for action in table.actions(0)} == {
        "orbit",
        "blue_giant",
        MINOR,
    }


def test_um31_a_drafted_resource_with_no_place_waits_for_room_to_be_made():
    table, hole = gaining(Supergiant(), Orbit(1), Orbit(2), blue={1: 8}, pink={1: 8})
    table.act(0, OrbitChannel("blue", 1))
    table.act(0, PlaceToken("supergiant", "blue", 1))
    assert hole.lost == ()


def test_um31_a_drafted_resource_may_be_taken_while_it_has_no_place_and_is_lost():
    table, hole = gaining(MinorAntimatter(), Orbit(1), blue={1: MAJOR}, pink={1: MAJOR})
    assert "UM24" in refusal(table, LoseResource(Orbit(1)))
    table.act(0, LoseResource(MinorAntimatter()))
    assert (hole.lost, hole.pending) == ((MinorAntimatter(),), (Orbit(1),))


def test_um9_turns_wait_until_everyone_has_gained_and_then_all_play_at_once():
    table, _ = gaining(Orbit(1))
    table.act(0, OrbitChannel("blue", 1))
    assert table.waiting == Ask({1: "gain"}, "gain 1")
    table.act(1, OrbitChannel("blue", 1))
    assert table.waiting == Ask({0: "turn", 1: "turn"}, "turns 1")


def test_um9_turns_begin_at_once_when_the_draft_leaves_nothing_to_choose():
    table = deal(new_table(), ["discovery"] * 3, ["discovery"] * 3)
    draft(table, *["discovery"] * 4)
    assert table.state.step == "turns"
    assert [hole.counters for hole in table.state.holes] == [2, 2]


def test_um9_learners_may_take_turns_one_at_a_time_clockwise_from_the_starter():
    table, _ = turns(players=3, starter=1, one_at_a_time=True)
    for seat in (1, 2, 0):
        assert table.waiting == Ask({seat: "turn"})
        table.act(seat, EndTurn())
    assert table.state.round == 2


def test_um10_the_next_player_clockwise_starts_the_next_round():
    table = play_until(new_table(players=4, starter=2), Random(1), lambda state: False)
    assert [event.starter for event in table.events if isinstance(event, RoundBegan)] == [2, 3, 0, 1, 2, 3]


def test_um30_a_die_chooses_the_first_starting_player():
    table = Table.start(Ultramassive, 3)
    assert table.waiting == Dice("the starting player", sides=3)
    table.roll(3)
    assert table.state.starter == 2


def test_um20_black_holes_start_at_mass_1_and_play_six_rounds():
    table = new_table()
    assert table.game.scores(table.state) == [1, 1]
    play_until(table, Random(2), lambda state: False)
    assert kinds(table.events).count("RoundEnded") == 6
    assert isinstance(table.waiting, Result)


@pytest.mark.parametrize(
    ("masses", "counters", "winners", "reason"),
    [
        ((90, 91, 50), (5, 0, 9), (1,), "most_mass"),
        ((91, 91, 50), (2, 1, 9), (0,), "most_counters"),
        ((91, 50, 91), (1, 9, 1), (0, 2), "shared_win"),
    ],
)
def test_um20_most_mass_wins_and_then_most_discovery_counters(masses, counters, winners, reason):
    table, _ = turns(players=3, blue={5: 8})
    table.state.round = 6
    for hole in table.state.holes:
        hole.mass, hole.counters = masses[hole.seat], counters[hole.seat]
    end_turns(table)
    assert table.waiting == Result(winners, reason, masses)


def test_um20_mass_100_is_no_cap_and_ends_nothing():
    table, hole = turns(Orbit(1), mass=99, blue={5: 8})
    table.act(0, OrbitChannel("blue", 1))
    end_turns(table)
    assert (hole.mass, table.state.round) == (107, 2)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_um25_each_set_is_dealt_anew_with_one_more_option_than_players(players):
    table, _ = turns(players=players)
    end_turns(table)
    assert table.waiting == Draw("the draft", CONTENT.draft_pool, count=2 * (players + 1))
    deal(table, OPTIONS[::-1])
    offered = [[offer.option for offer in offers] for offers in table.state.draft]
    assert offered == [list(OPTIONS[::-1][: players + 1]), list(OPTIONS[: players + 1])]


def test_um25_drafting_antimatter_gives_a_major_and_every_other_player_a_minor():
    table = deal(new_table(players=3, starter=1))
    draft(table, "antimatter")
    pending = [hole.pending for hole in table.state.holes]
    assert pending == [(MinorAntimatter(),), (MajorAntimatter(),), (MinorAntimatter(),)]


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


def test_um33_a_reward_for_each_round_is_gained_with_the_drafted_resources():
    table, hole = turns(anomalies=("wage-1", "wage-2"))
    end_turns(table)
    assert (hole.mass, hole.size) == (21, 1)
    draft(deal(table), "orbit-1", "blue-giant", "orbit-1", "blue-giant")
    assert hole.pending == (Supergiant(), BlueGiant(), Orbit(1))

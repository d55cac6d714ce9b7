import pytest

from domain.contract.refusal import Paused
from domain.match.record import Clock
from events.exports.format import read_export
from events.exports.verify import verify
from events.log.writer import Command
from events.store import clock
from tests.support.days import MINUTE
from tests.support.store import StoredMatch, another_process


def test_a_player_forfeits_when_the_time_is_up_and_not_before(days):
    match = days.match().play(2)
    assert [seat.deadline for seat in match.view().seats] == [None, "2030-01-01T00:10:00.000Z"]
    days.up(10 * MINUTE - 1)
    assert match.record.status == "playing"
    days.up(1)
    assert (match.record.result.winners, match.record.result.reason) == ((0,), "forfeit")
    assert verify(read_export(match.export())).caveats == []


def test_when_both_are_late_nobody_wins(days):
    match = days.match()
    days.up(10 * MINUTE)
    assert match.record.result.winners == ()


def test_a_rivals_move_does_not_wind_my_clock_but_mine_does(days):
    match = days.match()
    days.up(9 * MINUTE)
    match.act(0)
    days.up(MINUTE)
    assert match.record.result.winners == (0,)


def test_a_bot_takes_the_late_turn_and_then_hands_back(days):
    match = days.match("bot").play(2)
    days.up(10 * MINUTE)
    assert match.record.waits.questions == {0: "rest"}
    match.act(0)
    days.up(1)
    assert (list(match.record.waits.questions), match.view().seats[1].bot) == ([0, 1], None)
    assert verify(read_export(match.play(99).export())).caveats == []


def test_a_bot_plays_on_for_someone_who_forfeits_a_larger_match(days):
    match = days.match(players=3).play(4)
    days.up(10 * MINUTE)
    assert (match.record.seats[2].resigned, match.record.waits.questions) == (True, {0: "rest"})


def test_a_deadline_survives_a_restart(days):
    match = days.match().play(2)
    days.frozen.tick(9 * MINUTE + 59)
    restarted = another_process(match.parts)
    assert restarted.due.matches("deadline", clock.now()) == []
    assert restarted.due.matches("deadline", clock.now() + 1000) == [match.id]


def test_an_outage_over_the_deadline_forfeits_nobody_and_gives_a_whole_new_clock(days):
    match = days.match().play(2)
    days.up(9 * MINUTE)
    days.down(60 * MINUTE)
    match.parts.worker_services().handlers["deadline"](match.id)
    assert match.record.status == "playing"
    days.up(0)
    days.up(10 * MINUTE - 1)
    assert match.record.status == "playing"
    days.up(1)
    assert match.record.result.reason == "forfeit"
    assert verify(read_export(match.export())).caveats == []


def test_an_earlier_outage_gives_back_just_the_time_that_it_took(days):
    match = days.match().play(2)
    days.down(3 * MINUTE)
    days.up(0)
    days.up(10 * MINUTE - 1)
    assert match.record.status == "playing"
    days.up(1)
    assert match.record.status == "finished"


def test_a_pause_stops_moves_and_clocks(days):
    match = days.match()
    prompt = match.view(0).prompt
    match.parts.commands.matches.pause(Command.of(match.people[0]), match.id, True)
    days.up(30 * MINUTE)
    with pytest.raises(Paused):
        match.do("act", 0, prompt.id, {})
    match.parts.commands.matches.pause(Command.of(match.people[0]), match.id, False)
    days.up(10 * MINUTE - 1)
    assert (match.record.status, match.view(0).prompt) == ("playing", prompt)


def test_moving_and_undoing_does_not_wind_the_clock(days):
    match = days.match().play(2)
    for undo in ("rewind", "retract"):
        days.up(4 * MINUTE)
        before, answer = match.record.version, match.act(1)
        match.do(undo, 1, before if undo == "rewind" else answer.version)
        assert match.view().seats[1].deadline == "2030-01-01T00:10:00.000Z"


def test_a_stand_in_stops_at_the_end_of_its_phase(days):
    match = days.match("bot")
    match.act(1)
    match.act(1)
    days.up(10 * MINUTE)
    assert (match.record.waits.questions, match.view().seats[0].bot) == ({0: "rest"}, None)


def test_alone_a_stand_in_makes_one_move(days):
    match = StoredMatch.start(days.parts, "black-hole-explorer", 1, clock=Clock(MINUTE)).roll()
    days.up(MINUTE)
    assert sum(b'"ActionTaken"' in entry.bodies[0] for entry in match.entries()) == 1

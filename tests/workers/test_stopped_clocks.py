"""No act of your own gives you more time than you had, and no act of a rival's costs you any."""

import pytest

from domain.contract.refusal import RequestLimit
from domain.match.record import Clock
from events.exports.format import read_export
from events.exports.verify import verify
from events.log.writer import Command
from events.store import clock
from tests.support.days import MINUTE
from tests.support.store import StoredMatch


def minutes_left(match):
    return {seat: (time - clock.now()) / 60_000 for seat, time in match.record.deadlines().items()}


def pause(match, seat, on):
    match.parts.commands.matches.pause(Command.of(match.people[seat]), match.id, on)


@pytest.fixture
def match(days):
    """Bo has bid, so that Ada needs consent to go back to `match.before`. Both have a minute left."""
    match = days.match()
    match.before = match.record.version
    match.act(0), match.act(1)
    days.up(9 * MINUTE)
    return match


def test_a_pause_gives_back_the_time_that_you_had_and_any_player_may_end_a_rivals(days, match):
    pause(match, 0, True)
    days.up(30 * MINUTE)
    pause(match, 1, False)
    assert minutes_left(match) == {0: 1, 1: 1}
    days.up(MINUTE)
    assert verify(read_export(match.export())).caveats == []


def test_your_time_is_safe_while_you_wait_for_a_vote(days, match):
    proposal = match.do("rewind", 0, match.before).proposal
    days.up(5 * MINUTE)
    assert (match.record.status, minutes_left(match)) == ("playing", {})
    match.vote(1, proposal, approve=False)
    assert minutes_left(match) == {0: 1, 1: 1}


def test_a_rival_cannot_stall_by_asking(days, match):
    match.do("rewind", 0, match.before)
    days.up(10 * MINUTE)
    assert (match.record.proposal, minutes_left(match)) == (None, {0: 1, 1: 1})
    match.do("rewind", 0, match.before)
    assert minutes_left(match) == {0: 1}
    days.up(MINUTE)
    assert match.record.result.winners == (1,)
    assert verify(read_export(match.export())).caveats == []


def test_requests_have_a_limit_until_someone_else_moves(match):
    for _ in range(3):
        match.vote(0, match.do("rewind", 0, match.before).proposal, approve=False)
    match.act(0)
    for again in (lambda: match.do("rewind", 0, match.before), lambda: pause(match, 0, True)):
        with pytest.raises(RequestLimit):
            again()
    match.act(1)
    assert match.do("rewind", 0, match.before).proposal


def test_a_retraction_gives_back_only_what_was_left_even_after_a_rival_has_acted(days):
    match = days.match()
    match.act(0)
    days.up(9 * MINUTE)
    sealed = match.act(0, -1).version
    match.act(1)
    match.do("retract", 0, sealed)
    assert minutes_left(match)[0] == 1


def test_repeating_a_move_that_you_undid_earns_no_new_clock(days):
    match = days.match()
    days.up(4 * MINUTE)
    match.do("retract", 0, match.act(0).version)
    days.up(5 * MINUTE)
    match.act(0)
    assert minutes_left(match)[0] == 1


def test_a_rivals_undo_does_not_wipe_what_you_had_left(days):
    match = days.match()
    match.act(0)
    days.up(9 * MINUTE)
    sealed = match.act(0, -1).version
    match.do("retract", 1, match.act(1).version)
    match.do("retract", 0, sealed)
    assert minutes_left(match)[0] == 1


def test_a_lone_rewind_to_an_earlier_turn_gives_the_time_that_you_had_then(days):
    match = StoredMatch.start(days.parts, clock=Clock(10 * MINUTE, "forfeit"), undo="free").roll()
    before = match.record.version
    days.up(9 * MINUTE)
    match.play(5)
    match.do("rewind", 0, before)
    assert minutes_left(match)[0] == 1

"""A match that starts from a scripted position, with what else a match can do."""

import io

import pytest

from domain.contract.refusal import InvalidRequest
from domain.match.outcome import is_open_to_all
from events.exports.format import read_export
from events.exports.verify import verify
from events.log.writer import Command
from projections.analytics.match_history import MatchHistory
from projections.analytics.tables.rows import _seats
from projections.views.guide import guide
from projections.views.undo_offers import offers
from tests.support.store import StoredMatch, another_process
from tests.toys.gem_bids import Bid, Seal
from workers.bots import BotSeats


@pytest.fixture
def match(parts):
    return StoredMatch.start(parts, players=1, bots=["bot:easy"], scenario="guide", undo="free")


def settle(match):
    while match.roll().record.bots_asked():
        BotSeats(match.parts.store, match.parts.loader, match.parts.writer, match.parts.quotas).move(
            match.id, 0.1
        )
    return match


def follow(match, moves):
    for _ in range(moves):
        action = guide(match.reading(0), "9").action
        legal = [each.action for each in match.view(0).prompt.actions]
        match.act(0, legal.index(action))
        settle(match)
    return match


def play_out(match):
    while settle(match).record.status == "playing":
        match.act(0)
    return match


def test_it_starts_at_the_position_and_says_that_it_is_not_rated(match):
    view = match.view(0)
    assert (view.board.prize, view.board.players[0].hand, view.scenario) == (5, ["4", "5"], "guide")
    assert view.unrated == "The match starts from a scripted position."


def test_a_step_is_read_page_by_page_and_then_offers_its_move_alone(match):
    first, second = guide(match.reading(0), ""), guide(match.reading(0), "1")
    assert (first.title, first.next_page, first.allows(Bid("5"))) == ("Step 1 of 3", 1, False)
    assert (second.next_page, second.allows(Bid("5")), second.allows(Bid("4"))) == (None, True, False)
    assert guide(match.reading(0), "own").allows(Bid("4"))
    assert guide(match.reading(), "") is None
    assert guide(follow(match, 1).reading(0), "").action == Seal()


@pytest.mark.parametrize("bot_moves_first", [True, False])
def test_rivals_and_dice_follow_the_script_in_any_order_and_after_a_restart(match, bot_moves_first):
    if bot_moves_first:
        settle(match)
    match.parts = another_process(match.parts)
    assert guide(follow(match, 2).reading(0), "").text == "You beat Easy bot. Go on."
    state = follow(match, 1).loaded.match.state
    assert (state.prize, state.players[0].hand, state.players[1].hand) == (2, ["4", "6"], ["10"])
    assert guide(match.reading(0), "").text == "Now play freely."
    match.act(0)
    assert guide(match.reading(0), "") is None


def test_another_move_ends_the_guide_and_undo_brings_it_back(match):
    start = match.record.version
    match.act(0, 0)
    assert "playing freely" in guide(match.reading(0), "").text
    match.do("rewind", 0, start)
    assert guide(match.reading(0), "1").action == Bid("5")


def test_undo_stops_at_the_scripted_position(match):
    assert offers(match.reading(0)).undo is None
    with pytest.raises(InvalidRequest, match="before its scripted position"):
        match.do("rewind", 0, match.record.tenures[0].since - 1)


def test_it_verifies_with_its_scripted_rolls_named_and_is_never_counted(match):
    play_out(follow(match, 3))
    verified = verify(read_export(io.BytesIO(match.export())))
    assert {each.reason for each in verified.unjudged} == {"scripted"}
    history = MatchHistory.of(match.loaded)
    assert not is_open_to_all(match.record)
    assert [seat.won for seat in _seats(history)] == [None, None]


def test_its_rematch_and_its_fork_are_ordinary_ones(match):
    start, ada, commands = match.record.version, match.people[0], match.parts.commands
    play_out(match)
    rematch = match.parts.loader.load(commands.rematches.join(ada, match.id).match)
    fork = match.parts.loader.load(commands.new_matches.fork(Command.of(ada), match.id, start, ["me"] * 2).id)
    assert (rematch.record.terms.scenario, rematch.match.state.prize) == (None, None)
    assert (fork.record.terms.scenario, fork.match.state.prize) == (None, 5)


def test_play_goes_on_if_the_game_loses_the_scenario(match, monkeypatch):
    def gone(*_):
        raise InvalidRequest("No such scenario.")

    monkeypatch.setattr("domain.match.scripted.find_scenario", gone)
    assert guide(match.reading(0), "") is None
    assert play_out(match).record.result.reason != "abandoned"


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"scenario": "../pack"}, "no such scenario. It has: guide"),
        ({"scenario": "guide", "players": 3}, "has 2 seats"),
        ({"scenario": "guide", "options": {"rounds": 9}}, "its own options"),
    ],
)
def test_a_scenario_is_refused_on_other_terms(parts, terms, message):
    with pytest.raises(InvalidRequest, match=message):
        StoredMatch.start(parts, **terms)

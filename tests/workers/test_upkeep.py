"""Running matches whose game changes under them."""

import pytest
from freezegun import freeze_time

from domain.contract.refusal import Forbidden, UndoForbidden
from domain.match.outcome import why_unrated
from domain.match.record import Clock
from events.exports.format import read_export
from events.exports.verify import verify
from projections.views.history import events_after
from projections.views.undo_offers import offers
from tests.support.http import ok, play_out, until
from tests.support.plug_ins import (
    GAME,
    NOBODY_MAY_SEAL,
    SECOND_VERSION,
    ChangingGame,
    installed,
)
from tests.support.receivers import Hook
from tests.support.server import ENVIRONMENT, Server


@pytest.fixture
def site(parts, tmp_path, monkeypatch):
    with installed(parts, tmp_path, monkeypatch) as installation:
        yield installation


def lines(match, kind):
    return [event for event in events_after(match.reading(), 0) if event.type == kind]


def about_to_seal(site, **terms):
    match = site.match(**terms)
    match.act(0)
    return match


def test_a_seat_with_no_legal_action_is_noticed_once_and_other_matches_are_left_alone(site):
    stuck, other = about_to_seal(site), site.match()
    version = other.record.version
    site.restart(NOBODY_MAY_SEAL)
    site.restart(NOBODY_MAY_SEAL + "# Another release.\n")
    assert [line.text for line in lines(stuck, "MatchStalled")] == [
        "The match cannot go on: the rules leave Ada with no legal action."
    ]
    view = stuck.view(1)
    assert ("no legal move" in view.fault, view.may_call_off, view.prompt) == (True, True, None)
    assert other.record.version == version


def test_a_move_that_leads_to_no_legal_action_stalls_the_match(site):
    site.restart(NOBODY_MAY_SEAL)
    assert about_to_seal(site).record.stall.why == "no_action"


@pytest.mark.parametrize("undo", ["consent", "none"])
def test_a_stalled_match_can_be_rewound_whatever_its_terms(site, undo):
    match = about_to_seal(site, undo=undo)
    site.restart(NOBODY_MAY_SEAL)
    match.do("rewind", 0, offers(match.reading(0)).undo.version)
    view = match.view(0)
    assert (view.fault, view.may_call_off, len(view.prompt.actions)) == (None, False, 2)


def test_any_player_may_call_off_a_stalled_match_unrated(site):
    match = about_to_seal(site)
    site.restart(NOBODY_MAY_SEAL)
    match.do("call_off", 1)
    assert (match.record.result.winners, why_unrated(match.record)) == ((), "abandoned")
    verify(read_export(match.export()))


def test_a_stalled_match_plays_on_when_the_rules_are_mended(site):
    match = about_to_seal(site)
    site.restart(NOBODY_MAY_SEAL)
    site.restart()
    assert (match.view(0).fault, len(lines(match, "MatchRecovered"))) == (None, 1)
    with pytest.raises(Forbidden):
        match.do("call_off", 1)
    assert match.play(99).record.result.reason == "gems"
    verify(read_export(match.export()))


def test_a_request_to_rewind_that_only_the_stall_allowed_lapses_with_it(site):
    match = site.match(undo="none")
    start = match.record.version
    match.act(0)
    site.restart(NOBODY_MAY_SEAL)
    proposal = match.do("rewind", 1, start).proposal
    site.restart()
    assert (proposal is not None, match.record.proposal) == (True, None)
    with pytest.raises(UndoForbidden):
        match.do("rewind", 1, start)
    verify(read_export(match.play(99).export()))


@pytest.mark.parametrize("review", [True, False], ids=["by the review", "by its worker"])
def test_a_bot_with_no_legal_action_is_noticed_and_plays_on_later(site, review):
    match = site.match(players=1, bots=["bot:random"])
    site.parts.worker_services().handlers["bot"](match.id)
    site.restart(NOBODY_MAY_SEAL, review)
    site.work("bot")
    assert [line.data["seats"] for line in lines(match, "MatchStalled")] == [[1]]
    site.restart()
    site.work("bot")
    assert list(match.record.asked) == [0]


@pytest.mark.parametrize("change", [NOBODY_MAY_SEAL, None], ids=["no legal action", "no game"])
def test_a_clock_that_runs_out_before_the_review_forfeits_nobody(site, change):
    with freeze_time("2030-01-01") as time:
        match = about_to_seal(site, clock=Clock(2, "forfeit"))
        site.restart(change, review=False)
        for _ in range(4):
            site.parts.uptime.beat()
            time.tick(1)
        site.work("deadline")
        assert (match.record.result, match.record.deadlines()) == (None, {})
        site.restart()
        assert [seat.deadline for seat in match.view().seats] == ["2030-01-01T00:00:06.000Z"] * 2


@pytest.mark.parametrize("worker", ["chance", "bot"])
def test_a_match_that_one_worker_stalled_goes_on_after_a_restart_with_the_same_code(site, worker):
    if worker == "chance":
        (match := site.match().play(4)).act(0)
    else:
        match = site.match(players=1, bots=["bot:random"])
    site.restart()
    site.restart(None, review=False)
    site.work(worker)
    assert match.record.stall.why == "game_unavailable"
    site.restart()
    assert match.record.stall is None


@pytest.mark.parametrize("review", [True, False], ids=["by the review", "by the next move"])
def test_a_new_rules_version_is_one_line_which_an_undo_leaves(site, review):
    match = site.match(undo="free")
    start = match.record.version
    match.act(0)
    site.restart(SECOND_VERSION, review)
    match.act(1)
    match.do("rewind", 0, start)
    site.restart(SECOND_VERSION + "# Another release.\n")
    assert [line.undone for line in lines(match, "BidHidden")] == [True, True]
    assert [(line.text, line.undone) for line in lines(match.play(99), "MatchRulesChanged")] == [
        ("The game's rules change from edition 1 to edition 2. The moves so far stand.", False)
    ]
    verify(read_export(match.export()))


def test_a_finished_match_gets_no_line_about_new_rules(site):
    match = site.match().play(99)
    entries = match.entries()
    site.restart(SECOND_VERSION)
    assert match.entries() == entries


@pytest.mark.long
def test_a_server_that_restarts_tells_the_players_of_a_stall_and_later_plays_on(tmp_path):
    game, path = ChangingGame(tmp_path / "games"), f"{tmp_path / 'games'}:{ENVIRONMENT['PYTHONPATH']}"

    def restart(change):
        server.stop()
        game.install(change)
        server.start()

    with Hook() as hook, Server(tmp_path, "--private-webhooks", "on", PYTHONPATH=path) as server:
        ada, bo = server.match(GAME, options={"rounds": 1})
        ok(bo.person.send("PATCH", "/me", {"webhook": hook.url}))
        ada.act()
        restart(NOBODY_MAY_SEAL)
        until(lambda: any(b'"stall"' in body for *_, body in hook.posts))
        restart("")
        ada.when(lambda view: view["prompt"])
        assert play_out([ada, bo])["result"]["reason"] == "gems"

"""Who wins, who is rated and who is named, when people leave a match."""

import json

import pytest

from domain.contract.refusal import Forbidden, NotHost, NotYourSeat, TooEarly
from domain.match.invites import invite_for
from domain.match.outcome import UNRATED
from domain.match.record import Clock
from events.exports.format import read_export
from events.exports.importing import import_match
from events.exports.verify import verify
from events.log.writer import Command
from projections.render.wording import told_apart
from projections.views.board import match_view
from projections.views.history import events_after
from projections.views.table_offers import table_offers
from tests.projections.club import Club
from tests.support.days import DAY, MINUTE
from tests.support.store import StoredMatch


def begun(parts, players=2, **terms):
    """Everyone has bid, and nobody has sealed."""
    match = StoredMatch.start(parts, players=players, **terms).roll()
    for seat in range(players):
        match.act(seat)
    return match


def give(match, seat, command, *arguments):
    return getattr(match.parts.commands.matches, command)(
        Command.of(match.people[seat]), match.id, *arguments
    )


def hand_to_newcomer(match, seat, name="Eve"):
    give(match, seat, "hand_over", seat, "open")
    newcomer = match.parts.commands.players.create(name)[0].id
    match.parts.commands.matches.join(Command.of(newcomer), match.id, match.view(seat).seats[seat].invite)
    before, match.people[seat] = match.people[seat], newcomer
    return before


def ranking(parts, programs=False):
    parts.projector().catch_up()
    names = parts.queries.players.named
    return [names(each.player).name for each in parts.queries.ratings.standings("gem-bids", programs)]


def is_sound(match):
    return verify(read_export(match.export())).caveats == []


def test_if_a_stand_in_finishes_first_the_best_of_those_who_stayed_wins(parts, monkeypatch):
    club = Club(parts, monkeypatch)
    match = club.start("Ada Bo Cy")
    club.round(match, 1, 2)
    parts.commands.matches.resign(club.by("Ada"), match, 0)
    club.round(match, 6, 0)
    result = match_view(parts.queries.matches.read(match, None)).result
    assert (result.scores, result.winners, result.places) == ((6, 0, 1), (2,), [3, 2, 1])
    assert ranking(parts) == ["Cy", "Bo", "Ada"]


def test_a_seated_hosts_abandon_is_their_loss(parts):
    match = begun(parts)
    give(match, 0, "abandon")
    assert (match.view().result.places, match.view().rated, ranking(parts)) == ([2, 1], True, ["Bo", "Ada"])
    assert is_sound(match)


def test_the_others_play_on_when_a_seated_host_abandons_and_that_host_has_no_more_say(parts):
    match = begun(parts, 3)
    give(match, 0, "abandon")
    for command in [("abandon",), ("pause", True), ("hand_over", 0, "open")]:
        with pytest.raises(Forbidden):
            give(match, 0, *command)
    match.do("resign", 2)
    assert (match.view().result.places, is_sound(match)) == ([2, 1, 2], True)


def test_handing_on_a_seat_is_a_loss_whoever_then_wins_in_it(parts):
    match = begun(parts)
    hand_to_newcomer(match, 0)
    match.play(99)
    assert (match.view().rated, ranking(parts), is_sound(match)) == (True, ["Bo", "Ada"], True)


def test_the_loss_stands_even_if_the_rival_then_resigns_to_the_newcomer(parts):
    match = begun(parts)
    hand_to_newcomer(match, 0)
    match.do("resign", 1)
    assert (match.view().result.winners, ranking(parts)) == ((0,), ["Bo", "Ada"])


def test_a_match_that_somebody_never_played_is_not_rated(parts):
    match = StoredMatch.start(parts).roll()
    assert (match.view().rated, match.view().unrated) == (True, None)
    match.act(0)
    match.do("resign", 1)
    assert (match.view().rated, match.view().unrated) == (False, "A player never made a move.")
    assert ranking(parts) == []


def test_a_match_that_nobody_finished_is_not_rated(days):
    match = days.match()
    match.act(0), match.act(1)
    days.up(10 * MINUTE)
    assert (match.view().unrated, ranking(days.parts)) == ("Nobody stayed to finish the match.", [])


def test_programs_are_marked_and_rated_apart(parts):
    def played(*kinds):
        people = [parts.commands.players.create(f"P{n}", program=kind)[0].id for n, kind in enumerate(kinds)]
        made = parts.commands.new_matches.create(Command.of(people[0]), "gem-bids", ["me", "open"])
        parts.commands.matches.join(Command.of(people[1]), made.id, made.invite)
        return StoredMatch(parts, made.id, people).play(99).view()

    mixed = played(False, True)
    assert ([seat.program for seat in mixed.seats], mixed.rated) == ([False, True], False)
    assert played(True, True).rated
    assert (ranking(parts), sorted(ranking(parts, programs=True))) == ([], ["P0", "P1"])
    assert (
        parts.queries.totals.read(type(parts.loader.load(mixed.id).match.game), "people").cases("endings")
        == 0
    )


def test_each_move_names_who_made_it_also_after_an_import(parts):
    match = begun(parts)
    bo = hand_to_newcomer(match, 1)
    match.play(99)

    def moves():
        events = events_after(match.reading(), 0)
        return [(e.by.name, e.text.split()[0]) for e in events if (e.type, e.seat) == ("ActionTaken", 1)]

    assert (told := moves())[:2] == [("Bo", "Bo"), ("Eve", "Eve")]
    first = next(e for e in events_after(match.reading(), 0) if (e.type, e.seat) == ("ActionTaken", 1))
    assert (first.by.player, first.by.bot, first.by.order) == (bo, None, False)
    assert {e.by for e in events_after(match.reading(), 0) if e.type == "ChanceResolved"} == {None}
    export = read_export(match.export())
    parts.store.redis.delete(*(key for key in parts.store.redis.scan_iter(f"*{match.id}*")))
    match.parts = fresh = type(parts)(parts.settings, parts.store, parts.queues.redis)
    assert import_match(fresh.loader, fresh.writer, fresh.packs, export, verify(export))
    assert moves() == told


def test_the_history_says_when_a_clock_or_a_stand_in_acted(days):
    match = days.match("bot")
    match.act(0), match.act(0)
    days.up(10 * MINUTE)
    (move, *_) = (e for e in events_after(match.reading(1), 0) if (e.type, e.seat) == ("ActionTaken", 1))
    assert move.text.startswith("Bo's stand-in chooses")
    assert (move.by.player, move.by.name, move.by.bot) == (None, "Bo's stand-in", "standard")
    match = days.match("forfeit").play(2)
    days.up(10 * MINUTE)
    (forfeit,) = (event for event in events_after(match.reading(), 0) if event.type == "Resigned")
    assert (forfeit.text, forfeit.by) == ("Bo forfeits on time.", None)


def test_whoever_held_a_seat_still_finds_the_match_and_can_hold_no_other(parts):
    match = begun(parts, 3, visibility="private")
    bo = hand_to_newcomer(match, 1)
    parts.projector().catch_up()
    assert [(each.id, each.you) for each in parts.queries.match_list.of_player(bo)] == [(match.id, [])]
    assert match_view(parts.queries.matches.read(match.id, bo)).prompt is None
    with pytest.raises(NotYourSeat):
        parts.queries.matches.read(match.id, bo, 1)
    give(match, 2, "hand_over", 2, "open")
    assert match.view(0).seats[2].invite is None
    with pytest.raises(Forbidden, match="someone new"):
        parts.commands.matches.join(Command.of(bo), match.id, match.view(2).seats[2].invite)


def test_names_that_read_alike_are_told_apart():
    assert told_apart(["Ada", "\u0410da", "Bo"]) == ("Ada 1", "\u0410da 2", "Bo")
    assert told_apart(["Ada", "Ada", "Ada 1"]) == ("Ada 1", "Ada 2", "Ada 1 3")


@pytest.fixture
def waiting(days):
    """Ada, the host, has done her part, and Bo has bid but not sealed."""
    match = begun(days.parts)
    match.act(0, -1)
    assert list(match.record.asked) == [1]
    return match


def refuses_to_act_against_bo(match):
    for act in (lambda: match.do("claim", 0), lambda: give(match, 0, "hand_over", 1, "open")):
        with pytest.raises(TooEarly):
            act()
    return True


def test_a_match_can_be_claimed_from_a_player_who_has_long_been_silent(days, waiting):
    days.quietly(7 * DAY - 1)
    assert refuses_to_act_against_bo(waiting)
    days.quietly(1)
    with pytest.raises(TooEarly):
        waiting.do("claim", 1)
    with pytest.raises(NotHost):
        give(waiting, 1, "hand_over", 0, "open")
    waiting.do("claim", 0)
    assert (waiting.view().result.reason, ranking(days.parts)) == ("claimed", ["Ada", "Bo"])
    assert is_sound(waiting)


def test_neither_a_pause_nor_an_outage_counts_as_silence(days, waiting):
    give(waiting, 0, "pause", True)
    days.quietly(8 * DAY)
    assert refuses_to_act_against_bo(waiting)
    give(waiting, 1, "pause", False)
    days.down(8 * DAY)
    assert refuses_to_act_against_bo(waiting)
    days.parts.uptime.beat()
    assert refuses_to_act_against_bo(waiting)
    days.quietly(7 * DAY)
    waiting.do("claim", 0)


def test_moving_and_undoing_does_not_put_off_a_claim(days):
    waiting = StoredMatch.start(days.parts).play(2)
    days.quietly(6 * DAY)
    waiting.do("retract", 1, waiting.act(1).version)
    days.quietly(DAY)
    waiting.do("claim", 0)
    assert json.loads(waiting.export().splitlines()[-1])["data"]["result"]["winners"] == [0]


def test_the_offer_of_a_silent_rivals_seat_lapses_when_they_move(days, waiting):
    days.quietly(7 * DAY)
    give(waiting, 0, "hand_over", 1, "open")
    assert waiting.view(0).seats[1].invite
    waiting.act(1)
    assert waiting.view(0).seats[1].invite is None


def test_a_seat_taken_just_before_its_account_is_deleted_is_given_up(parts):
    match = StoredMatch.start(parts)
    parts.commands.accounts.erase(match.people[1])
    parts.projector().catch_up()
    assert (match.record.result.winners, match.record.tenures[1].why) == ((0,), "deleted")


def test_playing_on_leaves_the_seat_of_a_deleted_rival_open(parts):
    match = StoredMatch.start(parts).play(99)
    parts.commands.accounts.erase(match.people[1])
    fork = parts.commands.new_matches.fork(Command.of(match.people[0]), match.id, 11, ["same", "same"])
    assert [seat.is_open for seat in parts.loader.load(fork.id).record.seats] == [False, True]


def test_handing_your_seat_to_a_bot_does_not_make_a_lone_rival_play_on(parts):
    match = begun(parts)
    give(match, 0, "hand_over", 0, "bot:strong")
    assert (match.view().result.places, ranking(parts), is_sound(match)) == ([2, 1], ["Bo", "Ada"], True)


def test_a_seated_host_cannot_put_a_bot_in_the_seat_of_a_rival_who_plays(parts):
    with pytest.raises(TooEarly):
        give(begun(parts), 0, "hand_over", 1, "bot:standard")


def test_a_host_who_has_left_cannot_replace_the_silent(days):
    match = begun(days.parts, 3)
    match.do("resign", 0)
    days.quietly(8 * DAY)
    with pytest.raises(Forbidden, match="You have left"):
        give(match, 0, "hand_over", 1, "bot:random")


def test_a_vote_that_stops_your_clock_is_not_your_silence(days):
    match = StoredMatch.start(days.parts, players=3, clock=Clock(7 * DAY, "forfeit")).roll()
    before = match.record.version
    match.act(2), match.act(1)
    days.quietly(3 * DAY)
    match.vote(1, match.do("rewind", 0, before).proposal)
    days.quietly(5 * DAY)
    with pytest.raises(TooEarly):
        match.do("claim", 0)


def test_nobody_is_silent_in_a_match_that_is_full(days, waiting, monkeypatch):
    monkeypatch.setattr("domain.match.record.MAX_EVENTS", waiting.record.version)
    days.quietly(8 * DAY)
    assert refuses_to_act_against_bo(waiting)
    waiting.do("call_off", 1)
    assert not waiting.view().rated


@pytest.mark.parametrize("caller", [0, 1])
def test_whoever_fills_a_rated_match_forfeits_when_it_is_called_off(parts, monkeypatch, caller):
    match = begun(parts, 3)
    for turn in range(120):
        give(match, 0, "switch_chat", turn % 2 == 1)
    monkeypatch.setattr("domain.match.record.MAX_EVENTS", match.record.version)
    match.do("call_off", caller)
    view = match.view()
    assert (view.result.reason, view.result.places, view.rated) == ("filled", [3, 1, 1], True)
    assert ranking(parts)[-1] == "Ada"
    assert is_sound(match)


def test_the_page_offers_no_claim_for_a_silence_that_was_an_outage(days, waiting):
    days.down(8 * DAY)
    assert table_offers(waiting.reading(0)).claim_from == []
    days.parts.uptime.beat()
    days.quietly(8 * DAY)
    assert table_offers(waiting.reading(0)).claim_from == [1]


def test_undoing_your_own_move_gives_no_rival_a_new_clock(days):
    match = days.match(players=3)
    days.up(4 * MINUTE)
    before, deadlines = match.record.version, match.record.deadlines()
    match.act(0)
    match.do("rewind", 0, before)
    assert match.record.deadlines() == deadlines


def test_an_offer_can_be_withdrawn_by_whoever_made_it(parts):
    match = begun(parts)
    give(match, 1, "hand_over", 1, "open")
    invite = match.view(1).seats[1].invite
    with pytest.raises(Forbidden):
        give(match, 0, "hand_over", 1, "nobody")
    give(match, 1, "hand_over", 1, "nobody")
    with pytest.raises(Forbidden, match="invite"):
        parts.commands.matches.join(Command.of(parts.commands.players.create("Eve")[0].id), match.id, invite)
    assert is_sound(match.play(99))


def test_each_player_gets_one_seat_in_a_rematch_by_button_or_link(parts):
    match = StoredMatch.start(parts, players=3).play(99)
    ada, bo, cy = match.people
    rematch = StoredMatch(parts, parts.commands.rematches.join(ada, match.id).match, match.people)
    parts.commands.matches.join(Command.of(cy), rematch.id, invite_for(rematch.loaded.match.seed))
    for player in (cy, bo, ada):
        parts.commands.rematches.join(player, match.id)
    assert [seat.player for seat in rematch.record.seats] == [bo, cy, ada]


def test_a_host_who_handed_their_seat_on_does_not_host_the_rematch(parts):
    match = begun(parts)
    hand_to_newcomer(match, 0)
    rematch = parts.commands.rematches.join(match.play(99).people[1], match.id).match
    assert parts.loader.load(rematch).record.terms.host == match.people[1]


def test_only_the_standard_options_are_rated_and_counted(parts):
    assert StoredMatch.start(parts, "celestian", options={"round_limit": 100}).view().rated
    match = StoredMatch.start(parts, "celestian", options={"round_limit": 1}).play(99)
    assert (match.record.status, match.view().unrated) == ("finished", UNRATED["own options"])
    parts.projector().catch_up()
    assert parts.queries.totals.read(match.loaded.match.game_type).cases("endings") == 0

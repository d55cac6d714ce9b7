"""What the frame says of any game: the recap, the scores, names and number fields."""

from collections import Counter
from random import Random

import pytest

from api.pages.board_model import as_controls
from domain.codec import to_data
from domain.contract.action import Choice
from domain.contract.event import PublicEvent
from domain.contract.game import Game
from domain.games.blackout_hong_kong.events.deploy import PlanRevealed
from domain.match import clocks, play
from domain.match.record import Clock
from events.log.writer import Command
from events.store import keys
from projections.render.sentences import joined
from projections.render.wording import Wording
from projections.views.history import latest_moves
from projections.views.known_scores import known_scores
from projections.views.recap import recap, recap_with_moves
from projections.views.summary import summary
from tests.support.store import StoredMatch
from tests.toys.gem_bids import Bid, BidMade, GemBids, Seal


def test_the_recap_starts_at_your_own_last_move_and_marks_what_it_is_about(parts):
    match = StoredMatch.start(parts, "celestian", players=3).play(6)
    told = recap(match.reading(0), latest_moves(match.reading(0), 50))
    assert [(line.seat, line.is_own) for line in told.lines] == [(0, True), (1, False), (2, False)]
    move = latest_moves(match.reading(0), 1)[0].events[0].data["action"]
    assert move["to"] in told.lines[-1].marks
    assert [line.seat for line in recap(match.reading(), latest_moves(match.reading(), 50)).lines] == [2]


def test_the_recap_reaches_back_to_your_own_move_beyond_the_history_on_show(parts):
    match = StoredMatch.start(parts, "celestian", players=3).play(6)
    told, _ = recap_with_moves(match.reading(0), 2)
    assert (told.title, [line.seat for line in told.lines]) == ("Since your last move", [0, 1, 2])


def test_a_forks_recap_starts_at_the_last_move_that_your_seat_inherited(parts):
    parent = StoredMatch.start(parts, "celestian", players=3).play(60)
    ada = parent.people[0]
    made = parts.commands.new_matches.fork(
        Command.of(ada), parent.id, parent.record.version, ["me", "bot:easy", "bot:easy"]
    )
    told, moves = recap_with_moves(StoredMatch(parts, made.id, [ada]).reading(0), 50)
    assert [line.seat for line in told.lines[:-1]] == [0, 1, 2]
    assert (told.lines[-1].text, len(moves)) == ("Play goes on from here, in a new match.", 50)


def test_a_move_of_several_steps_is_told_by_what_came_of_it(parts):
    match, random = StoredMatch.start(parts, "blackout-hong-kong"), Random(1)
    for _ in range(500):
        seat = min(match.roll().record.waits.questions)
        kinds = [to_data(choice.action)["type"] for choice in match.view(seat).prompt.actions]
        wanted = next((each for each in ("send_team", "join_team", "scout_district") if each in kinds), None)
        match.act(seat, kinds.index(wanted) if wanted else random.randrange(len(kinds)))
        if wanted == "send_team":
            break
    told, _ = recap_with_moves(match.roll().reading(seat), 50)
    assert told.lines[0].text.split()[1] == "sends"


@pytest.mark.parametrize(
    ("second", "told"),
    [
        ("Bot flies 4 squares.", "Bot rolls 4, then flies 4 squares."),
        ("Bot 2 flies 4 squares.", None),
        ("Bot and Bot 2 tie.", None),
        ("Bot's ship is lost.", None),
        ("Bot wins!", None),
    ],
)
def test_two_short_sentences_about_one_player_become_one(second, told):
    assert joined(["Bot rolls 4.", second], ["Bot", "Bot 2"]) == (told or f"Bot rolls 4. {second}")


def test_a_score_that_depends_on_a_secret_is_not_shown(parts, monkeypatch):
    monkeypatch.setattr(GemBids, "scores", lambda _, state: [hash(tuple(p.hand)) for p in state.players])
    own, rival = known_scores(StoredMatch.start(parts).roll().reading(0))
    assert (own is None, rival is None) == (False, True)


def test_a_right_to_left_name_keeps_the_order_of_its_sentence():
    assert Wording(["דנה", "Bo"], {}, None).fill("{seat:1} pays {seat:0} 1") == "Bo pays \u2068דנה\u2069 1"


def test_many_actions_that_differ_in_one_number_are_one_field():
    choices = [Choice(Bid(number), "") for number in range(33)] + [Choice(Seal(), "")]
    assert list(map(len, as_controls(choices))) == [33, 1]
    assert list(map(len, as_controls(choices[30:]))) == [1, 1, 1, 1]


def test_what_your_own_move_brings_to_light_is_news(parts):
    match = StoredMatch.start(parts).roll()
    for seat in (1, 1, 0, 0):
        match.act(seat)
    line = recap(match.reading(0), latest_moves(match.reading(0), 50)).lines[-1]
    assert ("The bids are" in line.text, line.is_own) == (True, False)


def test_your_own_steps_leave_a_rivals_simultaneous_moves_in_the_recap(parts):
    match = StoredMatch.start(parts).roll()
    for seat in (1, 0):
        match.act(seat)
    lines = recap(match.reading(0), latest_moves(match.reading(0), 50)).lines
    assert [(line.seat, line.is_earlier) for line in lines] == [(1, True), (0, False)]


def test_a_summary_keeps_a_rivals_earlier_steps_apart_from_the_new_ones(parts, monkeypatch):
    monkeypatch.setattr(GemBids, "headline_events", (BidMade,))
    match = StoredMatch.start(parts).roll()
    for seat in (1, 0, 1):
        match.act(seat)
    reading, moves = match.reading(0), latest_moves(match.reading(0), 50)
    lines = summary(reading, recap(reading, moves), moves)
    assert [(line.seat, line.is_earlier) for line in lines] == [(1, True), (1, False)]


def test_a_secret_that_seldom_matters_to_a_score_hides_it_too(parts, monkeypatch):
    def redraw(_, state, seat, rng):
        state.players[1].hand = [rng.randrange(10)]

    monkeypatch.setattr(GemBids, "redraw", redraw)
    monkeypatch.setattr(GemBids, "scores", lambda _, state: [0, 5 * (state.players[1].hand == [9])])
    assert known_scores(StoredMatch.start(parts).roll().reading(0)) == [0, None]


def test_a_long_turn_is_summed_up_in_one_line_for_each_player(parts, monkeypatch):
    match = StoredMatch.start(parts, "celestian", players=3).play(6)
    reading, moves = match.reading(0), latest_moves(match.reading(0), 50)
    told = recap(reading, moves)
    assert summary(reading, told, moves) == []
    monkeypatch.setattr(type(reading.loaded.match.game), "headline_events", (BidMade,))
    assert [each.text for each in summary(reading, told, moves)] == [each.text for each in told.lines[1:]]
    match.do("resign", 2)
    reading, moves = match.reading(0), latest_moves(match.reading(0), 50)
    *deeds, resignation = summary(reading, recap(reading, moves), moves)
    assert resignation.text.startswith("Cy resigns")
    assert ({each.is_minor for each in deeds}, resignation.is_minor) == ({True}, False)
    sentences = ["Bo plays Drift.", "Bo plays Tide.", "Bo gains 2.", "Bo will miss a turn.", "Bo sits out."]
    assert (
        joined(sentences, ["Bo"])
        == "Bo plays Drift and Tide, then gains 2. Bo will miss a turn. Bo sits out."
    )


def test_a_summary_names_who_held_the_seat_at_the_time(parts, monkeypatch):
    match = StoredMatch.start(parts, "celestian", players=3).play(6)
    monkeypatch.setattr(type(match.reading(0).loaded.match.game), "headline_events", (PublicEvent,))
    match.do("hand_over", 1, "bot:standard")
    reading, moves = match.reading(0), latest_moves(match.reading(0), 50)
    assert reading.wording.names[1] == "Standard bot"
    assert summary(reading, recap(reading, moves), moves)[0].text.startswith("Bo ")


def test_a_game_that_fails_to_sum_up_a_turn_loses_only_the_summary(parts, monkeypatch, caplog):
    reading = StoredMatch.start(parts, "celestian", players=3).play(6).reading(0)
    game, moves = type(reading.loaded.match.game), latest_moves(reading, 50)
    monkeypatch.setattr(game, "headline_events", (BidMade,))
    monkeypatch.setattr(game, "is_headline", lambda *_: 1 / 0)
    assert summary(reading, recap(reading, moves), moves) == []
    assert "The rules failed" in caplog.text


def test_a_summary_tells_no_event_twice_and_says_when_it_leaves_some_out(parts, monkeypatch):
    for module in ("summary", "recap"):
        monkeypatch.setattr(
            f"projections.views.{module}.joined", lambda sentences, *_, **__: "|".join(sentences)
        )
    match, left_out = StoredMatch.start(parts, "blackout-hong-kong").roll(), 0
    # As when a district is secured: a headline of no seat, in the middle of a seat's move.
    game = type(match.reading(0).loaded.match.game)
    monkeypatch.setattr(game, "is_headline", lambda _, notice: type(notice).__name__ == "PhaseBegan")
    monkeypatch.setattr(game, "sum_up", Game.sum_up)
    monkeypatch.setattr(game, "routine_events", ())
    for _ in range(40):
        reading = match.play(1).reading(0)
        moves = latest_moves(reading, 50)
        told = recap(reading, moves)
        lines, first = summary(reading, told, moves), told.lines[0].version
        happened = Counter(event.text for move in moves if move.version >= first for event in move.events)
        assert Counter(each for line in lines for each in line.text.split("|")) <= happened
        left_out += sum(line.has_more for line in lines)
    assert left_out


def test_what_starts_a_rivals_turn_is_in_a_line_of_theirs(parts, monkeypatch):
    monkeypatch.setattr(parts.commands.new_matches, "new_seed", lambda: bytes(32))
    match = StoredMatch.start(parts, "black-hole-explorer").roll()
    # Seat 1 buys all the dice that it can, and so runs out of energy and sinks as its turns begin.
    for _ in range(40):
        seat = next(iter(match.record.waits.questions))
        match.act(seat, -1 if seat and match.view(seat).board.round else 0)
        match.roll()
        reading, moves = match.reading(0), latest_moves(match.reading(0), 50)
        told = recap(reading, moves)
        if sinkings := [line for line in told.lines if "no energy" in line.text]:
            break
    assert [line.seat for line in sinkings][:1] == [1]
    assert len({line.version for line in told.lines}) == len(told.lines)
    assert "lack of energy" in next(line.text for line in summary(reading, told, moves) if line.seat == 1)


@pytest.mark.parametrize(
    ("sentences", "told"),
    [
        (["Bo takes Shop.", "Bo takes back 4 cards."], "Bo takes Shop, then takes back 4 cards."),
        (["Bo gains 1 VP and $1.", "Bo gains 2 VP."], "Bo gains 1 VP and $1, then 2 VP."),
        (["Bo takes 8.", "Bo takes 1.", "Bo takes 1."], "Bo takes 8, then 1 twice."),
        (["Bo sells A for $4.", "Bo sells B."], "Bo sells A for $4, then B."),
    ],
)
def test_sentences_with_one_verb_keep_their_sense(sentences, told):
    assert joined(sentences, ["Bo"]) == told


def test_joined_sentences_count_repeats_and_keep_a_colon():
    assert joined(["Bo takes 2 WT."] * 3 + ["Bo chooses: End turn."], ["Bo"]) == (
        "Bo takes 2 WT 3 times, then chooses: End turn."
    )


def test_what_a_move_does_only_to_another_seat_is_summed_up_under_that_seat(parts, monkeypatch):
    match = StoredMatch.start(parts, "blackout-hong-kong", players=3).roll()
    game = type(match.loaded.match.game)
    monkeypatch.setattr(game, "routine_events", tuple(set(game.event_types) - {PlanRevealed}))
    while match.view().board.phase != "deploy":
        match.play(1)
    reading, moves = match.reading(), latest_moves(match.reading(), 50)
    told = recap(reading, moves)
    # The last seal turns over every plan. With the mover's as a headline, only the others' are left.
    mover = told.lines[-1].seat
    monkeypatch.setattr(
        game, "is_headline", lambda _, each: type(each) is PlanRevealed and each.seat == mover
    )
    monkeypatch.setattr(game, "sum_up", Game.sum_up)
    lines = [line for line in summary(reading, told, moves) if "turns over" in line.text]
    assert {line.seat: line.text.split()[0] for line in lines} == {0: "Ada", 1: "Bo", 2: "Cy"}


def summed_up(match, seat):
    reading = match.reading(seat)
    moves = latest_moves(reading, 50)
    return summary(reading, recap(reading, moves), moves)


def test_a_summary_does_not_end_with_who_took_a_seat(parts):
    match = StoredMatch.start(parts, "black-hole-explorer").roll()
    assert [line.text for line in summed_up(match, 0) if "takes a seat" in line.text] == []


def test_erased_text_leaves_a_summary_that_was_drawn_before(parts):
    match = StoredMatch.start(parts, "black-hole-explorer").roll()
    while True:
        seat = max(match.record.waits.questions)
        prompt = match.view(seat).prompt
        if "name" in (action := to_data(prompt.actions[0].action)):
            break
        match.act(seat)
        match.roll()
    match.do("act", seat, prompt.id, action | {"name": "Rudeword"})
    assert "Rudeword" in str(summed_up(match.roll(), 1 - seat))
    parts.store.redis.delete(keys.TEXTS(match.people[seat]))
    told = str(summed_up(match, 1 - seat))
    assert "(erased)" in told
    assert "Rudeword" not in told


def test_a_stand_ins_action_and_its_roll_are_summed_up_as_one_turn(parts):
    match = StoredMatch.start(parts, "black-hole-explorer", clock=Clock(60, on_expiry="bot")).roll()
    while True:
        seat = next(iter(match.record.waits.questions))
        action = to_data(match.view(seat).prompt.actions[0].action)
        if action["type"] == "move":
            break
        match.play(1)
    for decide in (
        lambda now: clocks.run_out(now.match, [seat], 10**14),
        lambda now: play.act(now.match, seat, now.record.prompt_id(seat), action, str, "standard"),
    ):
        parts.writer.execute(match.id, Command.of(""), decide)
    lines = summed_up(match.roll(), 1 - seat)
    [flight] = [line.text for line in lines if line.seat == seat and " flies " in line.text]
    assert flight.startswith(f"{match.reading().wording.names[seat]}'s stand-in ")


def test_a_seat_of_which_the_game_has_nothing_to_say_gets_no_line(parts, monkeypatch):
    match = StoredMatch.start(parts, "black-hole-explorer").roll().play(6)
    game = type(match.loaded.match.game)
    monkeypatch.setattr(game, "is_headline", lambda *_: True)
    assert summed_up(match, None)
    monkeypatch.setattr(game, "sum_up", lambda *_: ())
    assert summed_up(match, None) == []

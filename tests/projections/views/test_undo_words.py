"""What players are told of an undo, and of who played a fork's inherited moves."""

import pytest

from events.log.writer import Command
from projections.views.consequences import consequences
from projections.views.history import events_after, latest_moves
from projections.views.table_offers import table_offers
from projections.views.undo_offers import is_harmless, offers
from tests.support.store import StoredMatch


def last_line(match, seat=0):
    return " ".join(event.text for event in latest_moves(match.reading(seat), 1)[0].effects)


@pytest.fixture
def asked(parts):
    match = StoredMatch.start(parts).roll()
    before = match.record.version
    match.act(0)
    match.act(1)
    return match, match.do("rewind", 0, before).proposal


def test_a_request_says_how_much_would_go_in_the_historys_sentences(asked):
    match, _ = asked
    assert last_line(match) == "Ada asks to undo 2 moves."
    assert match.view(1).proposal.takes_back[0] == "Ada bids a card."


def test_withdrawing_is_not_saying_no(asked):
    match, proposal = asked
    match.vote(0, proposal, approve=False)
    assert (last_line(match), table_offers(match.reading(0)).answer) == ("Ada withdraws their request.", None)


def test_a_refusal_is_shown_to_whoever_asked_until_they_move(asked):
    match, proposal = asked
    match.vote(1, proposal, approve=False)
    match.act(1)
    assert table_offers(match.reading(0)).answer.text == "Bo declined your request."
    assert table_offers(match.reading(1)).answer is None
    match.act(0)
    assert table_offers(match.reading(0)).answer is None


def test_a_redo_is_worded_as_one(asked):
    match, proposal = asked
    undone = match.record.version - 1
    match.vote(1, proposal)
    match.do("rewind", 1, undone)
    assert last_line(match) == "Bo asks to redo 2 moves."


def test_a_voter_is_told_who_has_seen_what(parts):
    match = StoredMatch.start(parts).roll()
    before = match.record.version
    while not any(event.type == "HandSeen" for event in events_after(match.reading(0), before)):
        match.roll().act(seat := next(iter(match.record.waits.questions)), 0 if match.record.phase else seat)
    seen = consequences(match.reading(1), before).seen
    assert any(line.startswith("Everyone has seen: ") for line in seen)
    assert any(line.startswith("Only Ada has seen: ") for line in seen)


def test_a_roll_of_dice_with_pictures_is_told_in_the_games_words(parts):
    match = StoredMatch.start(parts, "blackout-hong-kong").roll()
    match.act(next(iter(match.record.waits.questions)))
    before = match.roll().record.version
    match.act(next(iter(match.record.waits.questions)))
    seen = consequences(match.roll().reading(0), before).seen
    beginnings = {line.partition(" on ")[0].rpartition(": ")[0] for line in seen}
    # Dice that show the same good are rolled again.
    assert {each.removesuffix(" again") for each in beginnings} == {"Everyone has seen: The dice land"}


def test_with_free_undo_a_rivals_move_is_not_taken_back_unasked(parts):
    match = StoredMatch.start(parts, "celestian", undo="free")
    match.act(0)
    assert is_harmless(match.reading(0), offers(match.reading(0)).undo)
    match.act(1)
    assert not is_harmless(match.reading(0), offers(match.reading(0)).undo)


def test_undoing_a_roll_alone_says_that_it_is_rolled_again(parts):
    match = StoredMatch.start(parts, "black-hole-explorer", players=1).play(3)
    while not consequences(match.reading(0), offers(match.reading(0)).undo.version).extent.has_chance:
        match.play(1)
    offer = offers(match.reading(0)).undo
    assert not is_harmless(match.reading(0), offer)
    match.do("rewind", 0, offer.version)
    assert last_line(match).endswith("Dice and draws from there are made afresh.")


def test_a_fork_names_who_really_played_and_keeps_its_players_seated_through_an_undo(parts):
    match = StoredMatch.start(parts, "celestian").play(4)
    cy = parts.commands.players.create("Cy")[0].id
    made = parts.commands.new_matches.fork(Command.of(cy), match.id, match.record.version, ["me", "me"])
    fork = StoredMatch(parts, made.id, [cy, cy])
    fork.do("rewind", 0, offers(fork.reading(0)).undo.version)
    events = list(events_after(fork.reading(0), 0))
    moves = [event for event in events if event.type == "ActionTaken"]
    assert [event.text.split()[0] for event in moves] == ["Ada", "Bo", "Ada", "Bo"]
    assert [event.undone for event in events if event.type == "SeatTaken"] == [False, False]

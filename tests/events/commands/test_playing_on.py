from domain.codec import to_data
from domain.games.black_hole_explorer.game import BlackHoleExplorer
from domain.match import play
from domain.match.line import live_line
from events.log.writer import Command
from tests.support.store import StoredMatch


def take_an_action(now):
    seat = min(now.record.waits.questions)
    with now.match.table() as table:
        actions = table.actions(seat)
    # Celestian's first moves lead to a tie.
    action = to_data(actions[len(actions) // 2 if now.record.terms.game == "celestian" else 0])
    return play.act(now.match, seat, now.record.prompt_id(seat), action, str, now.record.seats[seat].bot)


def played(match, up_to=10_000):
    while match.roll().record.status == "playing" and match.record.version < up_to:
        match.parts.writer.execute(match.id, Command.of(""), take_an_action)
    return match


def against_bots(parts, rounds):
    return StoredMatch.start(
        parts, "black-hole-explorer", 1, ["bot:easy"] * 2, options={"round_limit": rounds}
    )


def played_on(match):
    fork = match.parts.commands.playing_on.join(match.people[0], match.id, None)
    return StoredMatch(match.parts, fork.id, match.people)


def test_playing_on_begins_at_a_persons_choice_though_bots_moved_last(parts):
    assert list(played_on(played(against_bots(parts, rounds=2))).record.waits.questions) == [0]


def test_playing_on_begins_before_a_stand_in_took_over(parts):
    match = played(against_bots(parts, rounds=6), up_to=70)
    match.do("resign", 0)
    resigned_at = match.record.version
    record = played_on(played(match)).record
    assert record.terms.parent.version < resigned_at < match.record.version - 20
    assert list(record.waits.questions) == [0]


def test_the_moves_that_a_bot_inherits_from_a_person_are_not_played_on_from(parts):
    first = played(StoredMatch.start(parts, "celestian"))
    ada, [winner] = first.people[0], first.record.result.winners
    seats = ["me" if seat == winner else "bot:easy" for seat in range(2)]
    at = live_line(first.loaded.history, 60)[-1].version
    fork = parts.commands.new_matches.fork(Command.of(ada), first.id, at, seats)
    match = played(StoredMatch(parts, fork.id, [ada]))
    assert match.record.result.winners == (winner,)
    assert list(played_on(match).record.waits.questions) == [winner]


def test_playing_on_begins_where_the_person_still_had_a_chance(parts, monkeypatch):
    match = played(against_bots(parts, rounds=7))
    monkeypatch.setattr(BlackHoleExplorer, "prospects", lambda _, state: [0.3 * (state.round <= 4), 0.3, 0.3])
    assert played_on(match).view(0).board.round <= 4

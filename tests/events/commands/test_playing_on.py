from domain.codec import to_data
from domain.match import play
from events.log.writer import Command
from tests.support.store import StoredMatch


def take_first_action(now):
    seat = min(now.record.waits.questions)
    with now.match.table() as table:
        action = to_data(table.actions(seat)[0])
    return play.act(now.match, seat, now.record.prompt_id(seat), action, str, now.record.seats[seat].bot)


def test_playing_on_begins_at_a_persons_choice_though_bots_moved_last(parts):
    match = StoredMatch.start(parts, "black-hole-explorer", 1, ["bot:easy"] * 2, options={"round_limit": 2})
    while match.roll().record.status == "playing":
        parts.writer.execute(match.id, Command.of(""), take_first_action)
    fork = parts.commands.playing_on.join(match.people[0], match.id, None)
    assert min(parts.loader.load(fork.id).record.waits.questions) == 0


def test_playing_on_begins_before_a_stand_in_took_over(parts):
    match = StoredMatch.start(parts, "black-hole-explorer", 1, ["bot:easy"] * 2, options={"round_limit": 6})
    while match.roll().record.version < 70:
        parts.writer.execute(match.id, Command.of(""), take_first_action)
    match.do("resign", 0)
    resigned_at = match.record.version
    while match.roll().record.status == "playing":
        parts.writer.execute(match.id, Command.of(""), take_first_action)
    fork = parts.commands.playing_on.join(match.people[0], match.id, None)
    record = parts.loader.load(fork.id).record
    assert record.terms.parent.version < resigned_at < match.record.version - 20
    assert list(record.waits.questions) == [0]

"""What a commit stores about the engine's own doings, and what the record makes of it."""

import json

from domain.match import clocks, fold
from domain.match.engine_version import ENGINE_VERSION
from domain.match.record import Clock
from events.log.writer import Command
from tests.support.store import StoredMatch, another_process


def bodies(entry):
    return [json.loads(body) for body in entry.bodies]


def tenures(match, seat):
    held = (each for each in match.record.tenures if each.seat == seat)
    return [(each.player or each.bot, each.since, each.until, each.why) for each in held]


def test_each_commit_stores_the_engine_version_and_who_gave_it(parts):
    match = StoredMatch.start(parts, bots=["bot:random"]).roll()
    ada, bo = match.people
    match.act(1)
    parts.worker_services().handlers["bot"](match.id)
    commits = [bodies(entry) for entry in match.entries()]
    assert {commit[-1]["engine"] for commit in commits} == {ENGINE_VERSION}
    assert [(commit[0]["type"], commit[-1].get("by")) for commit in commits] == [
        ("MatchCreated", ada),
        ("SeatTaken", ada),
        ("SeatTaken", ada),
        ("SeatTaken", bo),
        *[("ChanceResolved", None)] * 4,
        ("ActionTaken", bo),
        ("ActionTaken", None),
    ]
    assert not any("clocks" in commit[-1] for commit in commits)


def test_deadlines_are_stored_and_a_new_rule_for_clocks_does_not_move_them(parts, monkeypatch):
    match = StoredMatch.start(parts, clock=Clock(600)).roll()
    last = bodies(match.entries()[-1])[-1]
    deadline = last["time"] + 600_000
    assert last["clocks"] == {"deadlines": {"0": deadline, "1": deadline}}
    monkeypatch.setattr(fold, "clocks_after", None)
    parts.store.delete_under("ts:cache:")
    assert another_process(parts).loader.load(match.id).record.deadlines() == {0: deadline, 1: deadline}


def test_tenures_say_who_held_a_seat_when_and_why_that_ended(parts):
    match, commands = StoredMatch.start(parts, players=3), parts.commands
    bo = match.people[1]
    joined, di = match.record.tenures[1].since, commands.players.create("Di")[0].id
    commands.matches.hand_over(Command.of(bo), match.roll().id, 1, "open")
    handed = commands.matches.join(Command.of(di), match.id, match.view(1).seats[1].invite).version
    resigned = commands.matches.resign(Command.of(di), match.id, 1).version
    assert tenures(match, 1) == [
        (bo, joined, handed, "handed_on"),
        (di, handed, resigned, "resigned"),
        ("standard", resigned, None, None),
    ]
    versions = (joined - 1, joined, handed - 1, handed, resigned)
    assert [match.record.player_at(1, version) for version in versions] == [None, bo, bo, di, None]


def test_a_forfeit_stores_why_and_is_nobodys_command(parts):
    match = StoredMatch.start(parts, clock=Clock(600, "forfeit")).play(2)
    late = match.record.deadlines()[1]
    parts.writer.execute(
        match.id, Command("deadline"), lambda now: clocks.handle_deadlines(now.match, late, [])
    )
    _, resigned, finished = bodies(match.entries()[-1])
    assert (resigned["data"], finished.get("by")) == ({"seat": 1, "why": "clock"}, None)
    assert tenures(match, 1)[0][-1] == "clock"

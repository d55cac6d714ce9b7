from concurrent.futures import ThreadPoolExecutor

import pytest
from freezegun import freeze_time
from redis import ResponseError

from domain.contract.refusal import IdempotencyMismatch
from domain.match import play
from events.log.feed import read_feed
from events.log.writer import Command
from events.store import clock, keys
from tests.support.store import StoredMatch


def test_an_append_records_its_pointer_and_what_is_due(parts):
    match = StoredMatch.start(parts)
    assert list(read_feed(parts.store, {}).spans) == [match.id]
    assert parts.due.matches("chance", clock.now()) == [match.id]
    match.roll()
    assert parts.due.matches("chance", clock.now()) == []


def test_all_keys_of_an_append_share_one_hash_tag(parts):
    before = set(parts.store.redis.keys())
    match = StoredMatch.start(parts)
    keys = {key.decode() for key in parts.store.redis.keys("ts:{*") if key not in before}
    partition = parts.store.partition_of(match.id)
    assert len(keys) == 5
    assert all(key.startswith(f"ts:{{{partition}}}:") for key in keys)


def test_an_entrys_id_is_its_last_seq(parts):
    match = StoredMatch.start(parts)
    ids = [entry_id for entry_id, _ in parts.store.redis.xrange(parts.store.match_key(match.id, keys.LOG))]
    assert ids == [b"1-0", b"2-0", b"5-0"]


def test_a_command_that_loses_a_race_is_decided_again(parts):
    match = StoredMatch.start(parts, players=3).roll()
    seen = []

    def decide(loaded):
        seen.append(loaded.record.version)
        if len(seen) == 1:
            match.act(1)
        return play.resign(loaded.match, 0)

    answer = parts.writer.execute(match.id, Command.of(match.people[0]), decide)
    assert seen == [seen[0], seen[0] + 2]
    assert answer.version == seen[1] + 1


def test_the_script_itself_refuses_a_repeat_that_would_be_legal_again(parts):
    match = StoredMatch.start(parts, players=4).roll()

    def resign(seat, body):
        command = Command.of("someone", "/path", "key", body)
        return parts.writer.execute(match.id, command, lambda now: play.resign(now.match, seat))

    assert resign(0, "same") == resign(1, "same")
    with pytest.raises(IdempotencyMismatch):
        resign(1, "other")
    assert [seat.resigned for seat in match.record.seats] == [True, False, False, False]


def test_a_command_waits_for_a_roll_in_flight_and_is_decided_again(parts):
    match = StoredMatch.start(parts, players=3)

    def decide(loaded):
        if loaded.record.waits.on == "chance":
            rolling.submit(match.roll)
            raise play.RollInFlight
        return play.resign(loaded.match, 0)

    with ThreadPoolExecutor(1) as rolling:
        answer = parts.writer.execute(match.id, Command.of(match.people[0]), decide)
    assert (answer.version, match.record.chances) == (match.record.version, 4)


def test_a_roll_in_flight_during_a_rewind_never_lands(parts):
    match = StoredMatch.start(parts).play(4)
    resting, chances = match.record.version, match.record.chances
    match.act(0)

    def slow_worker(loaded):
        outcome = play.resolve_chance(loaded.match)
        if outcome:
            match.do("rewind", 0, resting)
        return outcome

    parts.writer.execute(match.id, Command("the roll"), slow_worker)
    assert (match.record.chances, match.record.waits.questions) == (chances, {0: "rest"})


def test_time_never_runs_backwards_in_a_log(parts):
    with freeze_time("2031-05-04 12:00:00") as time:
        match = StoredMatch.start(parts).roll()
        time.move_to("2031-05-04 11:00:00")
        match.act(0)
    assert clock.iso(match.record.updated) == "2031-05-04T12:00:00.000Z"


def test_a_full_redis_takes_no_part_of_a_command_and_can_still_be_read(parts):
    match = StoredMatch.start(parts).roll()
    before = match.entries()
    parts.store.redis.config_set("maxmemory", 1)
    try:
        with pytest.raises(ResponseError):
            match.act(0)
        assert match.entries() == before
    finally:
        parts.store.redis.config_set("maxmemory", 0)
    assert match.act(0).version > before[-1].version


def test_the_log_holds_no_name_and_no_typed_text(parts):
    match = StoredMatch.start(parts).play(1)
    match.do("act", 0, match.view(0).prompt.id, {"type": "seal", "motto": "Onward!"})
    log = b"".join(body for entry in match.entries() for body in entry.bodies)
    assert match.view().board.players[0].motto == "Onward!"
    assert b"Onward" not in log
    assert b"Ada" not in log

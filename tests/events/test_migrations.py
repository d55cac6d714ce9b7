"""From store format 1, in which a rematch was found by deriving its id."""

import dataclasses
import io

import pytest
from msgspec.structs import replace

from events.log.writer import Command, Writer
from events.migrations import open_store
from events.store import keys
from events.store.backup import restoring
from events.store.backup.file import Reader
from events.store.connection import connect
from events.store.format import FORMAT
from tests.events.store.test_backup import backed_up
from tests.release.fixtures import RELEASES, Release
from tests.support.outside_redis import run
from tests.support.store import StoredMatch, another_process
from turnstream.wiring import Parts


def finished(parts):
    match = StoredMatch.start(parts)
    match.do("resign", 1)
    return match


def old_rematch(match, derived_from):
    """As format 1 stored it."""
    command = Command(f"rematch {derived_from}", match.people[0])
    made = match.parts.commands.new_matches.create(command, "gem-bids", ["open", "me"]).id
    assert made == match.parts.store.match_id_for(command.id)
    match.parts.store.redis.hset(keys.STORE(), "format", 1)
    return made


def cancel(match, rematch):
    match.parts.commands.matches.abandon(Command.of(match.people[0]), rematch)


def test_the_rematch_that_the_release_made_is_found_and_not_made_again(parts):
    release, redis = Release(RELEASES / "72c1805"), connect(parts.settings.redis_url)
    redis.flushall()
    restoring.write(redis, Reader(io.BytesIO((release.folder / "store.backup").read_bytes())))
    assert redis.hget(keys.STORE(), "format") == b"1"
    upgraded, rematch = Parts(parts.settings, open_store(redis), redis), release.record["matches"]["rematch"]
    before = set(upgraded.log.match_ids())
    assert upgraded.queries.matches.rematch_of(rematch["of"]) == rematch["id"]
    for seat in upgraded.loader.load(rematch["of"]).record.seats:
        assert upgraded.commands.rematches.join(seat.player, rematch["of"]).match == rematch["id"]
    assert set(upgraded.log.match_ids()) == before


def test_the_rematch_after_a_cancelled_one_is_found(parts):
    match = finished(parts)
    cancel(match, first := old_rematch(match, match.id))
    second = old_rematch(match, f"after {first}")
    open_store(parts.store.redis)
    assert parts.commands.rematches.join(match.people[1], match.id).match == second


def test_a_cancelled_rematch_can_be_asked_for_again(parts):
    match = finished(parts)
    cancel(match, first := old_rematch(match, match.id))
    open_store(parts.store.redis)
    assert parts.commands.rematches.join(match.people[1], match.id).match != first


@pytest.mark.parametrize("stored", [1, 2, 3])
def test_an_interrupted_migration_can_be_run_again(parts, monkeypatch, stored):
    one, other, redis = finished(parts), finished(parts), parts.store.redis
    cancel(one, first := old_rematch(one, one.id))
    expected = [(2, old_rematch(one, f"after {first}")), (1, old_rematch(other, other.id))]
    store, done = Writer.store, []

    def store_then_stop(*arguments):
        done.append(store(*arguments))
        if len(done) == stored:
            raise KeyboardInterrupt

    monkeypatch.setattr(Writer, "store", store_then_stop)
    with pytest.raises(KeyboardInterrupt):
        open_store(redis)
    assert redis.hget(keys.STORE(), "format") == b"1"
    open_store(redis)
    logs = [parts.rematch_logs.load(match.id) for match in (one, other)]
    assert [(log.version, log.latest) for log in logs] == expected
    assert int(redis.hget(keys.STORE(), "format")) == FORMAT


def test_accounts_that_format_1_deleted_stop_no_backup_and_stay_deleted(parts, redis_url, tmp_path):
    redis, file = parts.store.redis, tmp_path / "nightly"
    (kept, seated), never_seated = finished(parts).people, parts.commands.players.create("Cy")[0].id
    redis.hset(keys.STORE(), "format", 1)
    (tmp_path / "older").write_bytes(backed_up(redis))
    file.write_bytes(backed_up(redis))
    redis.delete(*(key(player) for key in keys.OF_A_PLAYER for player in (seated, never_seated)))
    open_store(redis)
    assert run("backup", file, "--redis-url", redis_url).exit_code == 0
    done = run("restore", tmp_path / "older", "--redis-url", f"{redis_url}?db=1", "--revocations-from", file)
    assert "kept no record of revocations" in done.stderr
    with connect(f"{redis_url}?db=1") as restored:
        assert [restored.exists(keys.PROFILE(player)) for player in (kept, seated)] == [1, 0]


@pytest.mark.parametrize(("visibility", "expected"), [("private", "private"), ("public", "unlisted")])
def test_the_forks_of_a_private_import_become_private(parts, visibility, expected):
    match, redis = StoredMatch.start(parts, visibility=visibility).play(2), parts.store.redis
    at = match.record.version
    match.do("resign", 1)
    parts.log.replace_secrets(match.id, replace(match.loaded.secrets, imported=True))
    # Format 1 read every import as unlisted, and its forks stored that.
    loaded = match.loaded
    record = replace(loaded.record, terms=replace(loaded.record.terms, visibility="unlisted"))
    parts.loader._cached(dataclasses.replace(loaded, match=dataclasses.replace(loaded.match, record=record)))
    fork = parts.commands.new_matches.fork(Command.of(match.people[0]), match.id, at, ["me", "open"]).id
    assert parts.loader.load(fork).record.terms.visibility == "unlisted"
    redis.hset(keys.STORE(), "format", 1)
    open_store(redis)
    assert another_process(parts).loader.load(fork).record.terms.visibility == expected

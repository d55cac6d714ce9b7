"""Crashes, races, full disks and lost files."""

import errno
import shutil

import pytest
from fsspec.implementations.local import LocalFileSystem

from events.log.damage import Damaged
from events.log.writer import Command
from events.store import keys
from events.store.archive.files import ArchiveUnavailable
from events.store.archive.place import Place
from tests.api.test_metrics import scrape
from tests.archive.helpers import archive, finished, in_redis, restarted
from tests.archive.test_reading import at
from tests.support.http import ok, refusal
from tests.support.inside import Inside
from tests.support.outside_redis import refused, run
from tests.support.store import StoredMatch
from workers.rebuild import rebuild


class Crash(BaseException):
    pass


def after_each_write(monkeypatch, then):
    write = Place.write

    def write_and_then(*arguments):
        write(*arguments)
        monkeypatch.setattr(Place, "write", write)
        then()

    monkeypatch.setattr(Place, "write", write_and_then)


def test_a_crash_between_the_file_and_the_deletion_loses_nothing(parts, folder, monkeypatch):
    match = StoredMatch.start(parts).play(99)
    whole = match.entries()

    def crash():
        raise Crash

    after_each_write(monkeypatch, crash)
    with pytest.raises(Crash):
        archive(parts)
    assert keys.LOG in in_redis(parts, match.id)
    assert archive(parts).matches == 1
    assert list(restarted(parts).log.forwards(match.id)) == whole


def test_a_line_that_is_said_meanwhile_is_not_lost(parts, folder, monkeypatch):
    match = StoredMatch.start(parts).play(99)
    after_each_write(
        monkeypatch, lambda: parts.commands.chat.say(Command.of(match.people[0]), match.record, "Hi")
    )
    assert [archive(parts).matches, archive(parts).matches] == [0, 1]
    assert restarted(parts).queries.chat.lines_said(match.id) == len(list(folder.rglob("*.gz"))) == 1


def test_of_two_keepers_one_file_stays(parts, folder, monkeypatch):
    match = StoredMatch.start(parts).play(99)
    whole = match.entries()
    after_each_write(monkeypatch, lambda: archive(parts))
    assert (archive(parts).matches, len(list(folder.rglob("*.gz")))) == (0, 1)
    assert list(restarted(parts).log.forwards(match.id)) == whole


@pytest.mark.parametrize("is_reported", [True, False])
def test_a_file_that_is_written_short_frees_nothing_and_the_metrics_say_so(
    parts, site, folder, monkeypatch, is_reported
):
    ada, _ = finished(site)
    parts.store.archive.place.prepare()
    pipe_file = LocalFileSystem.pipe_file

    def write_half(system, path, data):
        pipe_file(system, path, data[: len(data) // 2])
        if is_reported:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(LocalFileSystem, "pipe_file", write_half)
        with pytest.raises(ArchiveUnavailable):
            archive(parts)
    assert (keys.LOG in in_redis(parts, ada.match), list(folder.rglob("*.gz"))) == (True, [])
    assert scrape(Inside(parts)).get(("archive_up",)) == 0
    assert archive(parts).matches == scrape(Inside(parts))["archive_up",] == 1


def test_a_damaged_match_stays_where_it_is(parts, folder):
    damaged, _ = (StoredMatch.start(parts).play(99) for _ in range(2))
    damaged.change_stored(3, b'"seq"', b'"sex"')
    done = archive(parts)
    assert (done.matches, done.failed) == (1, [damaged.id])
    assert keys.LOG in in_redis(parts, damaged.id)


def test_an_archive_that_is_out_of_reach_stops_only_its_own_matches(parts, site, folder):
    (old, _), (running, _) = finished(site), site.match()
    archive(parts)
    away = folder.rename(folder.with_name("away"))
    fresh = Inside(restarted(parts))
    assert refusal(at(fresh, old).get()) == (503, "archive_unavailable")
    assert at(fresh, running).act()
    assert scrape(fresh).get(("archive_up",)) == 0
    assert "does not hold their folder" in refused("rebuild", "--redis-url", parts.settings.redis_url)
    ok(running.post("/resign"))
    # A new file there would be one that the other machines cannot read.
    with pytest.raises(ArchiveUnavailable):
        archive(parts)
    away.rename(folder)
    assert at(fresh, old).view()["status"] == "finished"


@pytest.mark.parametrize(
    "harm", [lambda file: file.unlink(), lambda file: file.write_bytes(file.read_bytes()[:-9])]
)
def test_a_lost_or_damaged_file_sets_its_match_aside_until_it_is_back(parts, folder, harm):
    match = StoredMatch.start(parts).play(99)
    archive(parts)
    sound = (file := next(folder.rglob("*.gz"))).read_bytes()
    harm(file)
    with pytest.raises(Damaged, match="its file in the archive"):
        restarted(parts).loader.load(match.id)
    file.write_bytes(sound)
    fresh = restarted(parts)
    assert rebuild(fresh.store, fresh.loader, fresh.projections) == (1, 0)


def test_an_outside_redis_has_no_archive_until_it_is_given_one_and_then_keeps_to_it(parts, tmp_path):
    match, store = StoredMatch.start(parts).play(99), ("--redis-url", parts.settings.redis_url)
    parts.housekeeper.work(older_than=0)
    assert "Give --archive-url" in refused("archive", *store)
    assert "Archived 1 match" in run("archive", *store, "--archive-url", tmp_path / "first").output
    assert "does not hold their folder" in refused("archive", *store, "--archive-url", tmp_path / "second")
    assert "cannot be used" in refused("archive", *store, "--archive-url", "nonsense://there")
    shutil.move(tmp_path / "first", tmp_path / "second")
    assert run("archive", *store, "--archive-url", tmp_path / "second").exit_code == 0
    assert restarted(parts).loader.load(match.id).record.result

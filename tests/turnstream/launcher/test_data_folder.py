"""A data folder that is partial, mixed up, renamed or shared."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest
from redis import ResponseError

from events.store.erasing import write_afresh
from events.store.guard import Unfit
from tests.support.http import until
from tests.support.outside_redis import refused, run
from tests.support.server import ENVIRONMENT, is_alive
from tests.support.store import StoredMatch
from tests.turnstream.launcher.test_private_redis import running
from turnstream.launcher import append_only_file
from turnstream.launcher.append_only_file import newest_part
from turnstream.launcher.data_folder import FolderInUse
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.serving import running_redis
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts

MANIFEST = "appendonlydir/appendonly.aof.manifest"


@contextmanager
def store_in(folder):
    """Made or migrated, as by a server's start."""
    with running_redis(Settings(data_dir=folder), create=True) as url:
        parts = Parts.wire(Settings(data_dir=folder, redis_url=url))
        yield parts
        parts.subscriber.close()


def served_once(folder):
    with store_in(folder):
        return folder


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with store_in(folder := tmp_path_factory.mktemp("played")) as parts:
        StoredMatch.start(parts)
    return folder


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played, tmp_path / "data")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_the_release_left_it(folder):
    for name in (MANIFEST, "store-id"):
        (folder / name).unlink()


def keep_first_line(path):
    path.write_text(path.read_text().splitlines(keepends=True)[0])


PARTIAL = {
    "no manifest": lambda folder: (folder / MANIFEST).unlink(),
    "no manifest and no id": as_the_release_left_it,
    "an empty manifest": lambda folder: (folder / MANIFEST).write_text(""),
    "half a manifest": lambda folder: keep_first_line(folder / MANIFEST),
    "no newest file": lambda folder: newest_part(folder).unlink(),
    "none of Redis's files": lambda folder: shutil.rmtree(folder / "appendonlydir"),
}


@pytest.mark.parametrize("how", PARTIAL)
def test_a_partial_folder_is_refused_and_nothing_is_changed(folder, how):
    PARTIAL[how](folder)
    before = contents(folder)
    with pytest.raises(CannotRun, match=r"is not whole: .*Nothing was changed"), store_in(folder):
        pass
    assert contents(folder) == before


def put_back_a_copy(folder):
    (folder / "appendonlydir").rename(folder / "moved")
    shutil.copytree(folder / "moved", folder / "appendonlydir")


@pytest.mark.parametrize("slip", [*PARTIAL.values(), put_back_a_copy], ids=[*PARTIAL, "a copy put back"])
def test_files_that_are_lost_under_a_running_redis_are_written_again_before_it_stops(folder, slip, caplog):
    with running(folder) as (redis, _):
        slip(folder)
        redis.set("later", 1)
    assert "has written its files again" in caplog.text
    with store_in(folder) as parts:
        assert (parts.store.redis.get("later"), len(set(parts.log.match_ids()))) == (b"1", 1)


@contextmanager
def supervised(folder):
    with running(folder) as (redis, supervisor), ThreadPoolExecutor() as pool:
        watching = pool.submit(supervisor.run)
        try:
            yield redis
        finally:
            supervisor.stopping.set()
            watching.result()


def test_a_folder_that_is_emptied_under_a_server_is_filled_again(folder, caplog):
    (folder / "store-id").unlink()
    with supervised(folder):
        until((folder / "store-id").exists)
        shutil.rmtree(folder / "appendonlydir")
        for path in folder.iterdir():
            path.unlink()
        until(lambda: "is started again" in caplog.text and (folder / "redis.sock").exists())
    with store_in(folder) as parts:
        assert len(set(parts.log.match_ids())) == 1
    assert caplog.text.count("were deleted or changed") == 1


def test_an_older_and_larger_copy_of_the_files_is_noticed_too(folder, caplog, monkeypatch):
    looks, listed = [], append_only_file.listed_files
    monkeypatch.setattr(append_only_file, "listed_files", lambda path: looks.append(path) or listed(path))
    with supervised(folder) as redis:
        redis.set("filler", "x" * 100_000)
        shutil.copytree(folder / "appendonlydir", folder / "older")
        redis.delete("filler")
        write_afresh(redis)
        looks.clear()
        until(lambda: len(looks) > 1)
        (folder / "appendonlydir").rename(folder / "moved")
        (folder / "older").rename(folder / "appendonlydir")
        redis.set("later", 1)
    assert "has written its files again" in caplog.text
    with store_in(folder) as parts:
        assert (parts.store.redis.get("later"), parts.store.redis.get("filler")) == (b"1", None)


def test_redis_takes_no_write_until_it_can_write_its_files_again(folder, caplog, monkeypatch):
    monkeypatch.setattr("turnstream.launcher.private_redis._REWRITE_AGAIN_SECONDS", 0)
    with supervised(folder) as redis:

        def takes_writes():
            with suppress(ResponseError):
                return redis.set("later", 1)

        (folder / "appendonlydir").rename(folder / "moved")
        (folder / "appendonlydir").touch()
        until(lambda: not takes_writes())
        assert "run `turnstream backup` before the server stops" in caplog.text
        (folder / "appendonlydir").unlink()
        until(takes_writes)
    with running(folder) as (redis, _):
        assert redis.get("later")


def test_an_ordinary_rewrite_is_not_taken_for_a_loss(folder, caplog):
    with running(folder) as (redis, _):
        redis.bgrewriteaof()
    with running(folder):
        pass
    assert caplog.text == ""


def test_a_first_start_that_was_cut_short_can_be_made_again(tmp_path):
    with running(tmp_path):
        pass
    (tmp_path / MANIFEST).unlink()
    with running(tmp_path) as (redis, _):
        assert redis.set("works", 1)


def test_a_folder_whose_files_hold_no_store_or_another_is_refused(folder, tmp_path):
    newest_part(folder).write_bytes(b"")
    assert "hold no store" in refused("rebuild", "--data-dir", folder)
    with store_in(tmp_path / "other"):
        pass
    shutil.copytree(tmp_path / "other/appendonlydir", folder / "appendonlydir", dirs_exist_ok=True)
    assert "hold another store" in refused("rebuild", "--data-dir", folder)


def test_with_its_lock_file_deleted_a_folder_is_still_in_use_and_can_be_backed_up(folder, tmp_path):
    with running(folder):
        (folder / "lock").unlink()
        with pytest.raises(FolderInUse), running(folder):
            pass
        assert run("backup", tmp_path / "b", "--data-dir", folder).stdout.startswith("Backed up 1 match")


def test_a_server_whose_folder_is_renamed_stops_and_leaves_the_next_at_that_path_alone(folder, tmp_path):
    first = running(folder)
    _, supervisor = first.__enter__()
    try:
        parts = Parts.wire(Settings(redis_url=PrivateRedis(folder).url))
        ada = parts.commands.players.create("Ada")[0]
        folder.rename(tmp_path / "renamed")
        with store_in(folder) as second:
            before = second.store.redis.dbsize()
            parts.store.redis.connection_pool.disconnect()
            with pytest.raises(Unfit):
                parts.commands.players.create("Bo")
            with pytest.raises(CannotRun, match="was moved or deleted, so the server stops"):
                supervisor.run()
            first.__exit__(None, None, None)
            second.store.redis.connection_pool.disconnect()
            assert second.store.redis.dbsize() == before
    finally:
        first.__exit__(None, None, None)
    with store_in(tmp_path / "renamed") as again:
        assert again.queries.players.named(ada.id) == ada


def test_a_command_waits_for_the_one_that_runs_the_folders_redis(folder, capsys):
    first_is_done = threading.Event()

    def second():
        with store_in(folder) as parts:
            first_is_done.wait()
            return len(set(parts.log.match_ids()))

    with ThreadPoolExecutor() as pool:
        try:
            with store_in(folder):
                matches = pool.submit(second)
                until(lambda: "Waiting for another command" in capsys.readouterr().err, 5)
        finally:
            first_is_done.set()
        assert matches.result() == 1


def test_a_demo_leaves_a_folder_in_which_people_have_played(folder):
    before = contents(folder)
    done = subprocess.run(
        [sys.executable, "-m", "turnstream", "demo", "--port", "0", "--data-dir", folder],
        env=ENVIRONMENT,
        capture_output=True,
        check=False,
    )
    assert (done.returncode, b"is not empty" in done.stderr, contents(folder)) == (1, True, before)


def test_redis_starts_with_a_locale_that_is_not_installed(folder, monkeypatch):
    for name in ("LANG", "LC_ALL", "LC_COLLATE"):
        monkeypatch.setenv(name, "xx_XX.UTF-8")
    with running(folder) as (redis, _):
        assert redis.dbsize()


WITH_NO_PRCTL = """
from turnstream.launcher import supervisor
supervisor._libc = None
with supervisor.Supervisor() as running:
    running.start(supervisor.Child("parent", ["sh", "-c", "sleep 60 & sleep 60"]))
    print(flush=True)
    input()
"""


@pytest.mark.parametrize("how", ["killed", "stopped"])
def test_with_no_prctl_children_and_theirs_end_with_the_supervisor(how):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WITH_NO_PRCTL], env=ENVIRONMENT, **pipes) as process:
        process.stdout.readline()
        own = psutil.Process(process.pid)
        until(lambda: sum(each.name() == "sleep" for each in own.children(recursive=True)) == 2)
        children = own.children(recursive=True)
        if how == "killed":
            process.kill()
        else:
            os.write(process.stdin.fileno(), b"\n")
        until(lambda: not any(map(is_alive, children)), 10)

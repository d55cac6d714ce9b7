"""A real Redis, started on a file that is torn or damaged, or on a disk that is full."""

import errno
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from random import Random
from types import SimpleNamespace

import pytest
from redis import ResponseError

from events.store.connection import connect
from tests.support.http import until
from turnstream.launcher import append_only_file
from turnstream.launcher.append_only_file import cut_torn_end, newest_part
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.redis_binary import find_redis
from turnstream.launcher.supervisor import Supervisor
from turnstream.settings import CannotRun

BOTH = "redis.call('RPUSH', KEYS[1], ARGV[1]) redis.call('SET', KEYS[2], ARGV[1])"


@contextmanager
def running(folder):
    private = PrivateRedis(folder)
    with private.claimed(), Supervisor() as supervisor:
        private.start(supervisor)
        with connect(private.url) as redis:
            yield redis, supervisor


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A data folder, and the size of its file after each of three transactions and one plain command."""
    folder, sizes = tmp_path_factory.mktemp("written"), []
    with running(folder) as (redis, _):
        for word in ("one", "two", "three"):
            redis.eval(BOTH, 2, "all", "last", word)
            sizes.append(newest_part(folder).stat().st_size)
        redis.set("last", "a plain command")
    return folder, [*sizes, newest_part(folder).stat().st_size]


@pytest.fixture
def store(written, tmp_path):
    folder = shutil.copytree(written[0], tmp_path / "data")
    part = newest_part(folder)
    return SimpleNamespace(folder=folder, part=part, data=part.read_bytes(), sizes=written[1])


TORN = {
    "inside a command": (lambda data, sizes: data[: sizes[3] - 9], 3),
    "inside a transaction": (lambda data, sizes: data[: data.rindex(b"*1\r\n$4\r\nEXEC")], 2),
    "zeros after a command": (lambda data, sizes: data[: sizes[2]] + bytes(4096), 3),
    "zeros for a value's end": (lambda data, sizes: data[:-9] + bytes(9), 3),
    "zeros between a transaction's commands": (
        lambda data, sizes: data[: data.rindex(b"*1\r\n$4\r\nEXEC")] + bytes(99),
        2,
    ),
    "garbage that looks like a comment": (lambda data, sizes: data[: sizes[2]] + b"#junk", 3),
    "inside a long command": (
        lambda data, sizes: data[: sizes[2]] + b"*2\r\n$3\r\nDEL\r\n$9000000\r\n" + b"x" * 5_000_000,
        3,
    ),
    "garbage": (lambda data, sizes: data[: sizes[1] + 30] + Random(1).randbytes(500) + b"\r\n", 2),
}


@pytest.mark.parametrize("how", TORN)
def test_a_torn_end_is_cut_off_and_kept_and_redis_starts(store, how, caplog):
    tear, whole = TORN[how]
    torn = tear(store.data, store.sizes)
    store.part.write_bytes(torn)
    words = [b"one", b"two", b"three"][:whole]
    with running(store.folder) as (redis, _):
        assert (redis.lrange("all", 0, -1), redis.get("last")) == (words, words[-1])
    (copy,) = store.folder.glob("torn-end-*")
    assert store.part.read_bytes() + copy.read_bytes() == torn
    assert f"A copy is in {copy}" in caplog.text


def test_a_file_that_ends_anywhere_keeps_every_whole_transaction(store, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    for end in range(store.sizes[0], len(store.data) + 1):
        store.part.write_bytes(store.data[:end])
        assert bool(cut_torn_end(store.part, find_redis())) == (end not in store.sizes)
        assert store.part.stat().st_size == max(size for size in store.sizes if size <= end)


@pytest.fixture
def no_room(monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)


def test_on_a_full_disk_a_command_that_was_only_cut_short_goes_with_no_copy(store, no_room):
    for end in set(range(store.sizes[1], len(store.data))) - set(store.sizes):
        store.part.write_bytes(store.data[:end])
        assert "No copy could be kept: No space left" in cut_torn_end(store.part, find_redis())
        assert store.part.stat().st_size == max(size for size in store.sizes if size <= end)
    store.part.write_bytes(store.data[:-9])
    with running(store.folder) as (redis, _):
        assert redis.get("last") == b"three"
    assert not list(store.folder.glob("torn-end-*"))


@pytest.mark.parametrize("how", [how for how in TORN if not how.startswith("inside")])
def test_on_a_full_disk_zeros_and_garbage_stay_until_they_can_be_copied(store, no_room, how):
    store.part.write_bytes(torn := TORN[how][0](store.data, store.sizes))
    with pytest.raises(CannotRun, match="cannot be copied: No space left"):
        cut_torn_end(store.part, find_redis())
    assert store.part.read_bytes() == torn


DAMAGED = {
    "zeros": lambda data: data.replace(b"$3\r\ntwo\r\n", bytes(9), 1),
    # Redis by itself takes this for a torn end, and drops all that follows.
    "a length": lambda data: data.replace(b"$3\r\ntwo", b"$9999\r\n", 1),
    "a transaction's end": lambda data: data.replace(b"two\r\n*1\r\n$4\r\nEXEC", b"two\r\n*1\r\n$4\r\nEXEK"),
    "too many zeros": lambda data: data[: data.index(b"two")] + bytes(append_only_file.LONGEST_JUNK + 1),
}


@pytest.mark.parametrize("how", DAMAGED)
def test_damage_in_the_middle_stops_the_start_and_nothing_is_cut_unasked(store, how):
    store.part.write_bytes(damaged := DAMAGED[how](store.data))
    with (
        pytest.raises(CannotRun, match=r"is damaged at byte \d+.*Nothing was changed") as told,
        running(store.folder),
    ):
        pass
    assert store.part.read_bytes() == damaged
    subprocess.run(re.search("`(.*)`", str(told.value))[1], shell=True, check=True)
    with running(store.folder) as (redis, _):
        assert redis.lrange("all", 0, -1) == [b"one"]


def test_a_damaged_transaction_with_only_a_plain_command_after_it_is_no_torn_end(store):
    before, _, after = store.data.rpartition(b"*1\r\n$4\r\nEXEC\r\n")
    store.part.write_bytes(damaged := before + bytes(14) + after)
    with pytest.raises(CannotRun, match=f"damaged at byte {store.sizes[1]} "):
        cut_torn_end(store.part, find_redis())
    assert store.part.read_bytes() == damaged


def test_nothing_is_cut_if_an_older_file_is_damaged(store):
    (base,) = store.part.parent.glob("*.base.*")
    base.write_bytes(base.read_bytes()[:20])
    store.part.write_bytes(torn := store.data[:-9])
    with pytest.raises(CannotRun, match=r"are damaged\. Nothing was changed"), running(store.folder):
        pass
    assert store.part.read_bytes() == torn


def test_on_a_full_disk_redis_only_reads_and_then_writes_durably_again(store, monkeypatch, caplog):
    disk = SimpleNamespace(total=10**11, free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: disk)

    def takes_writes():
        try:
            return redis.set("new", 1)
        except ResponseError:
            return False

    with running(store.folder) as (redis, supervisor):
        threading.Thread(target=supervisor.run).start()
        try:
            assert (takes_writes(), redis.llen("all")) == (False, 3)
            disk.free = 10**9
            until(takes_writes)
            assert redis.config_get("appendfsync") == {"appendfsync": "always"}
            disk.free = 10**6
            until(lambda: not takes_writes() and caplog.text.count("is full") == 2)
        finally:
            supervisor.stopping.set()

"""Choosing a Redis that can read the data folder. A script stands in for a Redis that is too old."""

import shutil
from pathlib import Path

import pytest

from tests.turnstream.launcher.test_private_redis import running
from turnstream.launcher import redis_binary
from turnstream.launcher.append_only_file import base_part, newest_part
from turnstream.launcher.redis_binary import find_redis
from turnstream.settings import CannotRun

TOO_OLD = 'echo "[offset 9] Can\'t handle RDB format version 14"; exit 1'
VALKEY_9 = 'echo "[offset 9] Foreign RDB version 14 detected"'


@pytest.fixture
def real():
    return Path(find_redis())


@pytest.fixture
def folder(tmp_path, real):
    """It has a torn end, which only a Redis that can read the rest may cut."""
    with running(tmp_path / "data") as (redis, _):
        redis.set("kept", "yes")
    with newest_part(tmp_path / "data").open("ab") as part:
        part.write(b"*3\r\n$3\r\nSE")
    return tmp_path / "data"


@pytest.fixture
def programs(tmp_path, folder, monkeypatch):
    """Two folders that are the whole PATH, with an old Redis in the first. The cache is empty."""
    first, second, cache = (tmp_path / name for name in ("first", "second", "cache"))
    for each in (first, second, cache):
        each.mkdir()
    script(first / "redis-server", TOO_OLD)
    monkeypatch.setenv("PATH", f"{first}:{second}")
    monkeypatch.setattr(redis_binary, "user_cache_path", lambda *_, **__: cache)
    return first, second, cache


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def opens(folder):
    with running(folder) as (redis, _):
        return redis.get("kept") == b"yes"


@pytest.mark.parametrize("answer", [TOO_OLD, VALKEY_9], ids=["Redis 7", "Valkey 9"])
def test_a_later_redis_on_path_is_used(folder, programs, real, answer):
    script(programs[0] / "redis-server", answer)
    (programs[1] / real.name).symlink_to(real)
    assert opens(folder)


def test_the_cached_redis_is_used(folder, programs, real):
    (cached := programs[2] / "redis/bin").mkdir(parents=True)
    (cached / "redis-server").symlink_to(real)
    (cached.parent / ".complete").touch()
    assert opens(folder)


def test_a_later_redis_is_installed_beside_a_cached_one_that_is_too_old(folder, real, request):
    mkdir, link = shutil.which("mkdir"), shutil.which("ln")
    first, _, cache = request.getfixturevalue("programs")
    script(old := cache / "redis/bin/redis-server", TOO_OLD)
    (cache / "redis/.complete").touch()
    script(first / "micromamba", f'{mkdir} -p "$5/bin" && {link} -s "{real}" "$5/bin/redis-server"')
    assert opens(folder)
    assert TOO_OLD in old.read_text()


@pytest.mark.parametrize("installer", [None, "exit 1"])
@pytest.mark.parametrize(
    ("start", "needed"),
    [
        (b"REDIS0079\xfa\x09redis-ver\x0699.2.1", "Redis 99.2"),
        (b"VALKEY999\xfa\x0avalkey-ver\x0699.0.1", "Valkey 99.0"),
    ],
)
def test_if_none_can_read_it_the_one_needed_is_named_and_nothing_changes(
    folder, programs, real, start, needed, installer
):
    (programs[1] / real.name).symlink_to(real)
    if installer:
        script(programs[0] / "micromamba", installer)
    base_part(folder).write_bytes(start + b"\xff" + bytes(8))
    before = files_of(folder)
    with pytest.raises(CannotRun, match=f"Put {needed} or later on PATH. Nothing was changed."):
        opens(folder)
    assert files_of(folder) == before

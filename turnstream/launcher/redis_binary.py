"""Finds a Redis server to run, or installs one into the user's cache."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from platformdirs import user_cache_path

from turnstream.launcher.rdb_format import RdbFormat
from turnstream.settings import CannotRun

_BINARY, _COMPLETE = "bin/redis-server", ".complete"
_INSTALL_COMMANDS = {
    "brew": "brew install redis",
    "apt-get": "sudo apt-get install redis-server",
    "dnf": "sudo dnf install valkey",
    "pacman": "sudo pacman -S valkey",
    "apk": "sudo apk add redis",
    "zypper": "sudo zypper install redis",
}


def find_redis(data: RdbFormat | None = None) -> str:
    """The first that can read the data, if there is any."""
    if found := _first_to_read(data, _on_path()):
        return found
    cache = user_cache_path("turnstream", ensure_exists=True)
    with (cache / "redis.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if found := _first_to_read(data, _cached(cache)):
            return found
        if data is None:
            _install(cache / "redis", "7", "No Redis was found.", _advice())
            return str(cache / "redis" / _BINARY)
        needed = f"{data.product} {data.version}"
        lack = f"{data.file} was written by {needed}, and no Redis that was found can read it."
        advice = f"Put {needed} or later on PATH. Nothing was changed."
        # A folder of its own, since another server may be running the one that is there.
        prefix = cache / f"redis-{data.version}"
        if data.product == "Redis" and str(prefix / _BINARY) not in _cached(cache):
            _install(prefix, data.version, lack, advice)
        if found := _first_to_read(data, _cached(cache)):
            return found
        raise CannotRun(f"{lack} {advice}")


def _first_to_read(data: RdbFormat | None, servers: Iterable[str]) -> str | None:
    return next((server for server in servers if data is None or data.is_read_by(server)), None)


def _on_path() -> Iterator[str]:
    for name, folder in product(("redis-server", "valkey-server"), os.get_exec_path()):
        if found := shutil.which(name, path=folder or os.curdir):
            yield found


def _cached(cache: Path) -> list[str]:
    binaries = (mark.parent / _BINARY for mark in sorted(cache.glob(f"redis*/{_COMPLETE}")))
    return [str(binary) for binary in binaries if binary.exists()]


def _install(prefix: Path, oldest: str, lack: str, advice: str) -> None:
    installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if installer is None:
        raise CannotRun(f"{lack} {advice}")
    print(f"{lack} Installing conda-forge's redis-server into {prefix} ...", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [installer, "create", "--yes", "--quiet", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", f"redis-server>={oldest}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = (done.stderr or done.stdout).strip().rpartition("\n")[2]
        raise CannotRun(f"{Path(installer).name} could not install Redis ({cause}). {advice}")
    (prefix / _COMPLETE).touch()


def _advice() -> str:
    command = next((command for tool, command in _INSTALL_COMMANDS.items() if shutil.which(tool)), None)
    how = f"with `{command}`" if command else "7.0 or later"
    return f"Install Redis {how}, or pass --redis-url."

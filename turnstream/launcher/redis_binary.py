"""Finds a Redis server to run, or installs one into the user's cache."""

import fcntl
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

from turnstream.settings import CannotRun

_INSTALL_COMMANDS = {
    "brew": "brew install redis",
    "apt-get": "sudo apt-get install redis-server",
    "dnf": "sudo dnf install valkey",
    "pacman": "sudo pacman -S valkey",
    "apk": "sudo apk add redis",
    "zypper": "sudo zypper install redis",
}


def find_redis() -> str:
    if found := shutil.which("redis-server") or shutil.which("valkey-server"):
        return found
    cache = user_cache_path("turnstream", ensure_exists=True)
    binary, complete = cache / "redis" / "bin" / "redis-server", cache / "redis" / ".complete"
    with (cache / "redis.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (complete.exists() and binary.exists()):
            _install(cache / "redis")
            complete.touch()
    return str(binary)


def _install(prefix: Path) -> None:
    installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if installer is None:
        raise CannotRun(f"No Redis was found. {_advice()}")
    print(f"No Redis was found. Installing conda-forge's redis-server into {prefix} ...", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [installer, "create", "--yes", "--quiet", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", "redis-server>=7"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = (done.stderr or done.stdout).strip().rpartition("\n")[2]
        raise CannotRun(f"{Path(installer).name} could not install Redis ({cause}). {_advice()}")


def _advice() -> str:
    command = next((command for tool, command in _INSTALL_COMMANDS.items() if shutil.which(tool)), None)
    how = f"with `{command}`" if command else "7.0 or later"
    return f"Install Redis {how}, or pass --redis-url."

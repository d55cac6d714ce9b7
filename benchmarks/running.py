"""Real Turnstream processes on loopback, for as long as a measurement takes."""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import psutil
import urllib3

from events.store.connection import REDIS_ERRORS
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.settings import Settings
from turnstream.wiring import Parts
from workers.backlog import unprojected

T = TypeVar("T")

ROOT = Path(__file__).parents[1]
RACE_PLUGIN = ROOT / "benchmarks/race/plugin"
ROLES = {
    "web": " api ",
    "dice": "--role chance",
    "bots": "--role bot",
    "projector": "--role keeper",
    "redis": "redis.sock",
}
"""What the command line of each of a server's processes holds."""
TURNSTREAM = (sys.executable, "-m", "turnstream")
LIMIT_FACTOR = 1000
RAISED_LIMITS = {
    "TURNSTREAM_LIMIT_FACTOR": str(LIMIT_FACTOR),
    "TURNSTREAM_PLAYER_QUOTA": "100gb",
    "TURNSTREAM_ADDRESS_QUOTA": "100gb",
}
"""Every limit is still counted and checked, as on any server."""


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def until(what: str, probe: Callable[[], T], seconds: float = 90) -> T:
    """The first true value that the probe gives. A server that does not answer yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(*REDIS_ERRORS, urllib3.exceptions.HTTPError):
            if value := probe():
                return value
        time.sleep(0.1)
    raise TimeoutError(f"Waited {seconds} s for {what}.")


def await_projections(parts: Parts, seconds: float = 90) -> None:
    store = parts.store
    until("the projections", lambda: not any(unprojected(store, each) for each in parts.projections), seconds)


def is_ready(port: int) -> bool:
    return urllib3.request("GET", f"http://127.0.0.1:{port}/readyz", retries=False, timeout=2).status == 200


def logged(
    name: str, command: Sequence[object], folder: Path, settings: Mapping[str, str] = RAISED_LIMITS
) -> Child:
    """A child whose output goes to a file of the folder."""
    redirected = ["sh", "-c", 'exec "$@" >>"$0" 2>&1', folder / f"{name}.log", *command]
    paths = os.pathsep.join(map(str, [ROOT, RACE_PLUGIN]))
    environment = {"PYTHONPATH": paths, **settings}
    return Child(name, [str(word) for word in redirected], environment, seconds_to_stop=30)


def descendants(child: Child, containing: str = "") -> list[psutil.Process]:
    found = []
    with suppress(psutil.Error):
        for process in psutil.Process(child.process.pid).children(recursive=True) if child.process else ():
            with suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE and containing in " ".join(process.cmdline()):
                    found.append(process)
    return found


@contextmanager
def supervised() -> Iterator[Supervisor]:
    """A supervisor that restarts its children in the background, as an init system would."""
    done, watching = threading.Event(), threading.Event()
    supervisor = Supervisor()

    def watch() -> None:
        supervisor.run()
        watching.set()
        # A child dies with the thread that started it, so this one outlives them.
        done.wait()

    threading.Thread(target=watch, daemon=True).start()
    try:
        with supervisor:
            try:
                yield supervisor
            finally:
                supervisor.stopping.set()
                watching.wait()
    finally:
        done.set()


class Served:
    """`turnstream serve` with its own settings, and so with every write synced to disk."""

    def __init__(
        self,
        supervisor: Supervisor,
        folder: Path,
        settings: Mapping[str, str] = RAISED_LIMITS,
        checkout: Path = ROOT,
    ) -> None:
        [self.port] = free_ports(1)
        self.url, self.redis_url = f"http://127.0.0.1:{self.port}", PrivateRedis(folder / "data").url
        self.checkout = checkout
        self.python = sys.executable if checkout == ROOT else checkout / ".venv/bin/python"
        if checkout != ROOT:
            settings = {"PYTHONPATH": str(checkout), "PYTHONSAFEPATH": "1"}
        command = [
            self.python,
            "-m",
            "turnstream",
            "serve",
            "--port",
            self.port,
            "--data-dir",
            folder / "data",
        ]
        self.child = logged("serve", command, folder, settings)
        supervisor.start(self.child)
        until("the server", lambda: is_ready(self.port))

    @cached_property
    def parts(self) -> Parts:
        return Parts.wire(Settings(redis_url=self.redis_url))

"""`turnstream serve`, and the ways to break it."""

import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import psutil

from benchmarks.faults.machine import Machine
from benchmarks.faults.network import Network
from benchmarks.running import ROLES, Served, descendants, until
from events.store.connection import primaries
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.wiring import Parts

Faults = dict[str, Callable[[], object]]

WORKERS = {
    "the dice worker": ROLES["dice"],
    "the bot worker": ROLES["bots"],
    "the projector": ROLES["projector"],
}


class OneMachine:
    def __init__(self, supervisor: Supervisor, folder: Path, machine: Machine, network: Network) -> None:
        self._machine, self._network = machine, network
        self._served = Served(supervisor, folder, machine.environment | {"TURNSTREAM_WEB_PROCESSES": "2"})
        self.ports, self.parts = [network.route_to(self._served.port)], self._served.parts

    def faults(self, rng: Random) -> Faults:
        serve, later = self._served.child, self._machine.timers.later
        victims = {"a web server": ROLES["web"], "Redis": ROLES["redis"], **WORKERS}
        return {
            **{f"kill {name}": partial(kill_one, serve, words, rng) for name, words in victims.items()},
            "kill everything": lambda: kill(serve),
            "freeze a process": lambda: self._machine.freeze(until("a process", lambda: descendants(serve))),
            "cut the players off": lambda: later(self._network.cut([self._served.port])),
            **store_faults(self.parts),
        }


def store_faults(parts: Parts) -> Faults:
    def delete_queue() -> bool:
        queue: Any = parts.queues.redis
        for key in queue.scan_iter("rq:*", count=1000):
            queue.delete(key)
        return True

    def cut_connections() -> bool:
        """The replies that are on their way from Redis are lost."""
        for server in primaries(parts.store.redis):
            for kind in ("normal", "pubsub"):
                server.client_kill_filter(_type=kind)
        return True

    return {
        "delete the job queue": lambda: until("the queue's Redis", delete_queue),
        "cut Redis's connections": lambda: until("Redis", cut_connections),
    }


def kill(child: Child) -> None:
    until(f"{child.name} to run", lambda: not child.has_exited)
    child.send(signal.SIGKILL)


def kill_one(parent: Child, containing: str, rng: Random) -> None:
    found = until(f"a process with `{containing}`", lambda: descendants(parent, containing))
    with suppress(psutil.NoSuchProcess):
        found[int(rng.random() * len(found))].kill()

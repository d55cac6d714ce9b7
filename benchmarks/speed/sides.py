"""Today's server and the release's, each with four people who play as its own standard bot would."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.release import released
from benchmarks.running import Served, descendants, supervised
from turnstream import Client

PLAYERS = 4
BROWSER_HEADERS = {"Accept-Encoding": "gzip, deflate, br, zstd"}


class Move(NamedTuple):
    seat: int
    action: Any
    version: int
    """At which the seat is asked."""


class Side:
    def __init__(self, served: Served, stack: ExitStack) -> None:
        self.served = served
        command = [served.python, "-P", Path(__file__).with_name("adviser.py"), served.redis_url]
        environment = os.environ | {"PYTHONPATH": str(served.checkout)}
        self._adviser = stack.enter_context(
            subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        self.people = [Client.guest(served.url, f"Guest {number}") for number in range(PLAYERS)]
        self.cookies = [tuple(self._ask("cookie", person.token)) for person in self.people]

    def new_match(self, game: str) -> str:
        host, *others = self.people
        made = host.request("POST", "/matches", {"game": game, "seats": ["me", *["open"] * len(others)]})
        for person in others:
            person.request("POST", f"/matches/{made['id']}/join", {"invite": made["invite"]})
        return made["id"]

    def next_move(self, match_id: str) -> Move | None:
        """It waits for the dice. None at the end."""
        return (found := self._ask("move", match_id)) and Move(*found)

    def cpu_seconds(self) -> float:
        """Of all the server's processes, with its Redis."""
        return sum(sum(process.cpu_times()[:2]) for process in descendants(self.served.child))

    def _ask(self, *question: object) -> Any:
        self._adviser.stdin.write(json.dumps(question).encode() + b"\n")
        self._adviser.stdin.flush()
        return json.loads(self._adviser.stdout.readline())


@contextmanager
def both_sides(today: Served) -> Iterator[dict[str, Side]]:
    checkout = released()
    with tempfile.TemporaryDirectory() as folder, supervised() as supervisor, ExitStack() as stack:
        release = Served(supervisor, Path(folder), checkout=checkout)
        yield {"today": Side(today, stack), "release": Side(release, stack)}

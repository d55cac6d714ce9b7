"""Four people who play one round robin after another, each match ending in a resignation."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from random import Random
from threading import Event
from typing import Any

from benchmarks.faults.tables import STUCK_SECONDS, Stuck
from turnstream import Client


class Tournaments:
    def __init__(self, url: str, rng: Random) -> None:
        clients = [Client.guest(url, f"Entrant {number}", patience=STUCK_SECONDS) for number in range(4)]
        self._people = {each.request("GET", "/me")["id"]: each for each in clients}
        self._host, self._rng = clients[0], rng
        self.winners: dict[str, dict[str, str]] = {}
        """By tournament, then by match."""

    def play_until(self, stop: Event) -> None:
        while not stop.is_set():
            made = self._host.request("POST", "/tournaments", {"game": "celestian", "format": "round-robin"})
            path, winners = f"/tournaments/{made['id']}", self.winners.setdefault(made["id"], {})
            for person in self._people.values():
                person.request("POST", f"{path}/join", {"invite": made["invite"]})
            self._host.request("POST", f"{path}/start", {})
            while tables := self._next_tables(path, winners):
                for table in tables:
                    loser = self._rng.randrange(2)
                    self._people[table["players"][loser]].resign(table["match"], loser)
                    winners[table["match"]] = table["players"][1 - loser]
                    stop.wait(4)

    def _next_tables(self, path: str, played: dict[str, str]) -> list[Any]:
        deadline = time.monotonic() + 2 * STUCK_SECONDS
        while (view := self._host.request("GET", path))["status"] != "finished":
            if tables := [each for each in _tables(view) if each["match"] not in played]:
                return tables
            if time.monotonic() > deadline:
                raise Stuck(f"{path} has not gone on to its next round.")
            time.sleep(0.5)
        return []

    def problems(self) -> Iterator[str]:
        for tournament, winners in self.winners.items():
            view = self._host.request("GET", f"/tournaments/{tournament}")
            met = Counter(frozenset(table["players"]) for table in _tables(view))
            if met != Counter(map(frozenset, combinations(self._people, 2))):
                yield f"In tournament {tournament}, not every pair met once."
            if +Counter({each["player"]: each["points"] for each in view["standings"]}) != Counter(
                winners.values()
            ):
                yield f"The standings of tournament {tournament} are not its results."


def _tables(view: Any) -> list[Any]:
    return [table for each in view["rounds"] for table in each["tables"]]

"""Each way in which a guest can make the server store or compute. All run at once, and heed no refusal."""

import json
import secrets
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from random import Random
from typing import Any, NamedTuple, Self

import urllib3
from urllib3.exceptions import HTTPError

from benchmarks.running import Served
from benchmarks.speed.timing import Stopwatch

GUEST_ADDRESS = "127.0.2.1"
_ACCOUNTS = 20


class Flight(NamedTuple):
    """The guest's own match of High Frontier, in which they have a rocket."""

    match: str
    headers: dict[str, str]
    sites: list[str]

    def planner(self, site: str) -> str:
        return f"/matches/{self.match}?pick.to={site}&pick.safe=yes"


class Caller:
    def __init__(self, port: int, address: str) -> None:
        self._pool = urllib3.HTTPConnectionPool(
            "127.0.0.1", port, retries=False, timeout=60, maxsize=100, source_address=(address, 0)
        )
        self.headers: dict[str, str] = {}
        self.statuses = Counter[int]()

    def signed_up(self) -> Self:
        other = copy(self)
        other.headers = {
            "Authorization": f"Bearer {self.must('POST', '/players', {'name': 'Guest'})['token']}"
        }
        return other

    def page(self, path: str, method: str = "GET", body: object = None, **options: Any) -> Any:
        headers = self.headers | {"Idempotency-Key": secrets.token_hex(8)}
        answer = self._pool.request(method, path, json=body, headers=headers, **options)
        self.statuses[answer.status] += 1
        return answer

    def must(self, method: str, path: str, body: object = None) -> Any:
        answer = self.page(f"/api/v1{path}", method, body)
        if answer.status >= 300:
            raise HTTPError(f"{method} {path} was answered with {answer.status}: {answer.data[:200]!r}")
        return json.loads(answer.data or "null")


def flight_in(served: Served, finished: str) -> Flight:
    """A fork of a finished match of High Frontier."""
    guest, loaded = Caller(served.port, GUEST_ADDRESS).signed_up(), served.parts.loader.load(finished)
    guest.headers = Stopwatch(served).headers_for(guest.headers["Authorization"].removeprefix("Bearer "))
    sites = list(loaded.match.game.content.map.site)
    for _, commit in loaded.since(loaded.record.version // 2):
        if list(commit.waits.questions) == [1]:
            fork = guest.must(
                "POST", f"/matches/{finished}/forks", {"at": commit.version, "seats": ["bot:easy", "me"]}
            )
            if (
                b"Avoid dangers"
                in guest.page((flight := Flight(fork["id"], guest.headers, sites)).planner(sites[0])).data
            ):
                return flight
    raise RuntimeError("The second seat never has a rocket.")


class Ways:
    """Each public method is one way."""

    def __init__(self, own: Caller, finished: Mapping[str, str], flight: Flight, rng: Random) -> None:
        self._own, self._flight, self._rng = own, flight, rng
        self._game, self._match = rng.choice(list(finished.items()))
        self._finished = finished

    def _new(self, *seats: str, **terms: str) -> str:
        return str(self._own.must("POST", "/matches", {"game": self._game, "seats": seats, **terms})["id"])

    def _fork(self, match: str) -> str:
        at = self._own.must("GET", f"/matches/{match}")["version"]
        return str(self._own.must("POST", f"/matches/{match}/forks", {"at": at, "seats": ["me", "me"]})["id"])

    def forks(self) -> None:
        self._fork(self._finished["blackout-hong-kong"])

    def bot_matches(self) -> None:
        self._new("bot:strong", "bot:random")

    def classes(self) -> None:
        self._own.must("POST", "/groups", {"game": self._game, "seats": ["bot:random", "open"], "tables": 40})

    def tournaments(self) -> None:
        made = self._own.must("POST", "/tournaments", {"game": self._game, "format": "round-robin"})
        for _ in range(12):
            self._own.must("POST", f"/tournaments/{made['id']}/bots", {"bot": "bot:random"})
        self._own.must("POST", f"/tournaments/{made['id']}/start", {})

    def undos(self) -> None:
        match = self._new("me", "me", undo="free")
        for _ in range(300):
            view = self._own.must("GET", f"/matches/{match}")
            for seat in view["waiting"]["seats"][:1]:
                prompt = self._own.must("GET", f"/matches/{match}?seat={seat}")["prompt"]
                move = {"seat": seat, "prompt": prompt["id"], "action": prompt["actions"][0]["action"]}
                self._own.must("POST", f"/matches/{match}/actions", move)
                self._own.must("POST", f"/matches/{match}/rewinds", {"seat": seat, "to": view["version"]})

    def chat_and_notes(self) -> None:
        match = self._new("me", "open")
        for _ in range(300):
            self._own.must("POST", f"/matches/{match}/chat", {"text": "🎲" * 500})
            self._own.must("PUT", f"/matches/{match}/notes", {"text": secrets.token_hex(2500)})

    def accounts_and_tokens(self) -> None:
        self._own.signed_up().must("POST", "/me/tokens", {"label": "More"})

    def passwords(self) -> None:
        self._own.must("POST", "/sessions", {"login": secrets.token_hex(4), "password": "a guess"})

    def audits_and_exports(self) -> None:
        self._own.page(f"/matches/{self._match}/audit")
        self._own.page(f"/api/v1/games/{self._game}/export")

    def replays(self) -> None:
        self._own.page(f"/matches/{self._match}/replay?at={self._rng.randint(1, 300)}")

    def charts(self) -> None:
        since = f"20{self._rng.randint(10, 25)}-01-{self._rng.randint(10, 28)}"
        for path in (f"/games/{self._game}/stats?since={since}", f"/matches/{self._match}/stats"):
            self._own.page(path)
        self._own.page(f"/api/v1/games/{self._game}/leaderboard?since={since}")

    def routes(self) -> None:
        self._own.headers = self._flight.headers
        self._own.page(self._flight.planner(self._rng.choice(self._flight.sites)))

    def reviews(self) -> None:
        self._own.page(f"/api/v1/matches/{self._match}/review?seat={self._rng.randrange(2)}")

    def feed_and_streams(self) -> None:
        self._own.page("/api/v1/feed?limit=1000")
        self._own.page(f"/api/v1/matches/{self._match}/stream")

    def cheap_requests(self) -> None:
        self._own.page("/api/v1/games")
        self._own.page("/metrics")


def misbehave(
    port: int, finished: Mapping[str, str], flight: Flight, seconds: float
) -> dict[str, Counter[int]]:
    """By way, how often each status was answered."""
    stop, guest = time.monotonic() + seconds, Caller(port, GUEST_ADDRESS)
    accounts = [guest.signed_up() for _ in range(_ACCOUNTS)]
    ways = {name: way for name, way in vars(Ways).items() if not name.startswith("_")}
    statuses = {name: Counter[int]() for name in ways}

    def repeat(name: str, way: Callable[[Ways], None], rng: Random) -> None:
        while time.monotonic() < stop:
            own = copy(rng.choice(accounts))
            own.statuses = statuses[name]
            with suppress(HTTPError):
                way(Ways(own, finished, flight, rng))

    with ThreadPoolExecutor(2 * len(ways)) as pool:
        running = [
            pool.submit(repeat, *each, Random(f"{each[0]} {n}")) for each in ways.items() for n in range(2)
        ]
    for each in running:
        each.result()
    return statuses

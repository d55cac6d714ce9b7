"""Players of the HTTP API, for tests."""

import json
import time
from dataclasses import dataclass

import httpx

PATIENCE = 40


def until(probe, seconds=PATIENCE):
    """The first true value that the probe gives."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "Waited in vain"
        time.sleep(0.03)
    return value


def ok(response):
    assert response.is_success, f"{response.status_code}: {response.text}"
    return response.json() if response.content else None


def refusal(response):
    """A refusal's status and code."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    assert response.json()["detail"]
    return response.status_code, response.json()["code"]


class Person:
    """A guest with a token or, with no name, nobody."""

    def __init__(self, http, name=None):
        self.http, self.headers = http, {}
        if name is not None:
            made = ok(self.post("/players", {"name": name}))
            self.id, self.name, self.token = made["id"], made["name"], made["token"]
            self.headers = {"Authorization": f"Bearer {self.token}"}

    def send(self, method, path, body=None, key=None, **options):
        headers = self.headers | ({"Idempotency-Key": key} if key else {}) | options.pop("headers", {})
        return self.http.request(method, f"/api/v1{path}", json=body, headers=headers, **options)

    def post(self, path, body=None, key=None, **options):
        return self.send("POST", path, body, key, **options)

    def get(self, path, **query):
        return self.send(
            "GET", path, params={name: value for name, value in query.items() if value is not None}
        )


@dataclass
class Seat:
    """A person at one seat of a match. With no seat, a spectator."""

    person: Person
    match: str
    seat: int | None = None

    def get(self, path="", **query):
        return self.person.get(f"/matches/{self.match}{path}", seat=self.seat, **query)

    def post(self, path, key=None, **body):
        return self.person.post(f"/matches/{self.match}{path}", {"seat": self.seat, **body}, key)

    def view(self, **query):
        return ok(self.get(**query))

    def settled(self):
        """The view, once no chance is due."""
        return self.when(lambda view: view["waiting"]["on"] != "chance")

    def when(self, holds):
        view, deadline = self.view(), time.monotonic() + PATIENCE
        while not holds(view):
            assert time.monotonic() < deadline, f"Waited in vain, at {view['waiting']}"
            view = self.view(after=view["version"], wait=5)
        return view

    def send(self, action=None, key=None):
        """The response to this action, or to the first that is listed, for the current prompt."""
        prompt = self.settled()["prompt"]
        return self.post(
            "/actions", key, prompt=prompt["id"], action=action or prompt["actions"][0]["action"]
        )

    def act(self, action=None):
        return ok(self.send(action))

    def events(self):
        page = {"events": [], "next": 0}
        events = []
        while page["next"] is not None:
            page = ok(self.get("/events", after=page["next"], limit=1000))
            events += page["events"]
        return events

    def export(self):
        return self.get("/export").content

    def stream(self, up_to, **headers):
        """The streamed events, as far as this seq."""
        events, path = [], f"/api/v1/matches/{self.match}/stream"
        query = {} if self.seat is None else {"seat": self.seat}
        with self.person.http.stream(
            "GET", path, params=query, headers=self.person.headers | headers
        ) as stream:
            for line in stream.iter_lines():
                if line.startswith("data: "):
                    events.append(json.loads(line.removeprefix("data: ")))
                    if events[-1]["seq"] >= up_to:
                        break
        return events


class Site:
    """A server, as its users reach it."""

    def __init__(self, http: httpx.Client):
        self.http = http
        self.url = str(http.base_url).rstrip("/")
        self.nobody = Person(http)

    def person(self, name="Ada"):
        return Person(self.http, name)

    def match(self, game="gem-bids", players=2, **terms):
        """A started match: a seat for each of so many people."""
        host, *guests = [self.person(name) for name in ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")[:players]]
        seats = terms.pop("seats", ["me"] + ["open"] * len(guests))
        made = ok(host.post("/matches", {"game": game, "seats": seats, **terms}))
        joined = [
            ok(guest.post(f"/matches/{made['id']}/join", {"invite": made["invite"]})) for guest in guests
        ]
        own = [seats.index("me"), *(answer["seat"] for answer in joined)]
        return [Seat(person, made["id"], seat) for person, seat in zip([host, *guests], own, strict=True)]

    def spectator(self, match):
        return Seat(self.nobody, match)


def play_out(seats, rng=None):
    """Play to the end, each seat taking its first action or, with an rng, any."""
    while (view := seats[0].settled())["status"] != "finished":
        asked = [seat for seat in seats if seat.seat in view["waiting"]["seats"]]
        if not asked:
            seats[0].view(after=view["version"], wait=5)
            continue
        listed = asked[0].settled()["prompt"]["actions"]
        asked[0].act((rng.choice(listed) if rng else listed[0])["action"])
    return view

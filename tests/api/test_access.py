"""Every route of the OpenAPI document, as nobody, a stranger, a rival and the owner.

The owner hosts the match, has seat 0, and owns the group and the token. Each request is one that succeeds for
whoever is allowed it, so a refusal can only be for who sent it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pytest

from domain.match.upkeep import note_restore
from events.log.writer import Command
from tests.support.http import ok, refusal

CALLERS = ("nobody", "stranger", "rival", "owner")
NO_TOKEN, NOT_FOUND, FORBIDDEN = (401, "unauthorized"), (404, "not_found"), (403, "forbidden")
NOT_YOUR_SEAT, NOT_HOST, BAD_INVITE = (403, "not_your_seat"), (403, "not_host"), (403, "bad_invite")
NEW_MATCH = {"game": "gem-bids", "seats": ["me", "open"]}
SEAT = {"seat": 0}
MATCH = "/matches/{match_id}"
PASSWORD = "a good password"


def anyone(status):
    return (status,) * 4


def signed_in(status):
    return (NO_TOKEN, status, status, status)


def at_table(status):
    return (NO_TOKEN, FORBIDDEN, status, status)


def owner(status, others):
    return (NO_TOKEN, others, others, status)


class State:
    """What a request needs, each part made when it is first used."""

    def __init__(self, server, mailbox, visibility, seats):
        self.server, self.mailbox = server, mailbox
        self.owner, self.rival = server.match(visibility=visibility, seats=["me"] + ["open"] * (seats - 1))
        self.match_id, self.player_id, self.game_id = self.owner.match, self.owner.person.id, "gem-bids"
        people = (server.nobody, server.person(), self.rival.person, self.owner.person)
        self.people = dict(zip(CALLERS, people, strict=True))

    @cached_property
    def token_id(self):
        return ok(self.owner.person.post("/me/tokens"))["id"]

    @cached_property
    def group(self):
        return ok(self.owner.person.post("/groups", NEW_MATCH | {"tables": 1}))

    @property
    def group_id(self):
        return self.group["id"]

    @cached_property
    def proposal(self):
        """The rival's, to take back the owner's move."""
        return ok(self.rival.post("/rewinds", to=self.move[0]))["proposal"]

    @cached_property
    def move(self):
        """The versions before and after a move of the owner's."""
        return self.owner.settled()["version"], self.owner.act()["version"]

    def finish(self):
        """Returns the version of the last decision."""
        before = self.owner.settled()["version"]
        ok(self.rival.post("/resign"))
        return before

    def add_login(self, caller="owner"):
        person = self.people[caller]
        credentials = {"login": f"login-{person.id}", "password": PASSWORD}
        ok(person.send("PUT", "/me/login", credentials))
        return credentials

    def mailed_link(self, subject):
        return self.mailbox.link(f"{self.player_id}@example.org", subject).rpartition("/")[2]


# Each of these prepares a state, and returns the body of the request.


def finished(state):
    state.finish()


def a_new_login(state):
    return {"login": f"login-{state.player_id}", "password": PASSWORD}


def a_new_address(state):
    for caller in CALLERS[1:]:
        state.add_login(caller)
    return {"email": f"{state.player_id}@example.org", "current_password": PASSWORD}


def a_resume_link(state):
    return {"link": ok(state.owner.person.get("/me"))["resume_link"].rpartition("/")[2]}


def a_confirmation_link(state):
    state.add_login()
    address = {"email": f"{state.player_id}@example.org", "current_password": PASSWORD}
    ok(state.owner.person.send("PUT", "/me/email", address))
    return {"link": state.mailed_link("Confirm")}


def a_reset_link(state):
    ok(state.server.nobody.post("/email-confirmations", a_confirmation_link(state)))
    ok(state.server.nobody.post("/password-resets", {"login": f"login-{state.player_id}"}))
    return {"link": state.mailed_link("Reset"), "password": "another password"}


def a_legal_action(state):
    prompt = state.owner.settled()["prompt"]
    return SEAT | {"prompt": prompt["id"], "action": prompt["actions"][0]["action"]}


def a_restored_match(state):
    writer = state.server.parts.writer
    writer.execute(state.match_id, Command.of(""), lambda now: note_restore(now.match))
    return SEAT


@dataclass
class Case:
    """`answers` has a status, or a refusal's status and code, for each of CALLERS."""

    answers: tuple
    body: dict | Callable | None = None
    seats: int = 2
    """With three, the match has not started."""
    if_private: tuple | None = None
    """Default: as `answers`, but to those who are not at its table the match does not exist."""


ROUTES = {
    "POST /players": Case(anyone(201), {"name": "Ada"}),
    "POST /sessions": Case(anyone(201), State.add_login),
    "POST /sessions/resume": Case(anyone(201), a_resume_link),
    "DELETE /sessions/current": Case(signed_in(204)),
    "POST /password-resets": Case(anyone(202), lambda state: {"login": state.add_login()["login"]}),
    "POST /password-resets/finish": Case(anyone(200), a_reset_link),
    "POST /email-confirmations": Case(anyone(204), a_confirmation_link),
    "GET /me": Case(signed_in(200)),
    "PATCH /me": Case(signed_in(200), {"name": "Another"}),
    "PUT /me/login": Case(signed_in(200), a_new_login),
    "PUT /me/email": Case(signed_in(200), a_new_address),
    "POST /me/resume-link": Case(signed_in(200), {}),
    "POST /me/deletion": Case(signed_in(204), {}),
    "GET /me/tokens": Case(signed_in(200)),
    "POST /me/tokens": Case(signed_in(201), {}),
    "DELETE /me/tokens/{token_id}": Case(owner(204, NOT_FOUND)),
    "GET /me/matches": Case(signed_in(200)),
    "GET /games": Case(anyone(200)),
    "GET /signing-key": Case(anyone(200)),
    "GET /matches": Case(anyone(200)),
    "POST /matches": Case(signed_in(201), NEW_MATCH),
    f"GET {MATCH}": Case(anyone(200)),
    f"GET {MATCH}/events": Case(anyone(200)),
    f"GET {MATCH}/stream": Case(anyone(200)),
    f"GET {MATCH}/export": Case(anyone(200)),
    f"GET {MATCH}/undo": Case(anyone(200)),
    f"POST {MATCH}/join": Case(
        signed_in(200),
        lambda state: {"invite": state.owner.view()["invite"]},
        seats=3,
        if_private=signed_in(200),
    ),
    f"POST {MATCH}/actions": Case(owner(200, NOT_YOUR_SEAT), a_legal_action),
    f"POST {MATCH}/retractions": Case(owner(200, NOT_YOUR_SEAT), lambda state: SEAT | {"of": state.move[1]}),
    f"POST {MATCH}/rewinds": Case(owner(200, NOT_YOUR_SEAT), lambda state: SEAT | {"to": state.move[0]}),
    f"POST {MATCH}/rewinds/{{proposal}}/votes": Case(owner(200, NOT_YOUR_SEAT), SEAT | {"approve": True}),
    f"POST {MATCH}/forks": Case(signed_in(201), lambda state: {"at": state.finish(), "seats": ["me", "me"]}),
    f"POST {MATCH}/resign": Case(owner(200, NOT_YOUR_SEAT), SEAT),
    f"POST {MATCH}/call-off": Case(owner(200, NOT_YOUR_SEAT), a_restored_match),
    f"POST {MATCH}/claims": Case(owner((409, "too_early"), NOT_YOUR_SEAT), SEAT),
    f"POST {MATCH}/leave": Case(owner(200, NOT_YOUR_SEAT), SEAT, seats=3),
    f"POST {MATCH}/rematch": Case(at_table(200), finished),
    f"POST {MATCH}/abandon": Case(owner(200, NOT_HOST), {}),
    f"POST {MATCH}/pause": Case(owner(200, NOT_HOST), {"on": True}),
    f"POST {MATCH}/chat-switch": Case(owner(200, NOT_HOST), {"on": False}),
    f"POST {MATCH}/handovers": Case(owner(200, NOT_HOST), SEAT),
    f"GET {MATCH}/chat": Case(at_table(200)),
    f"POST {MATCH}/chat": Case(at_table(201), {"text": "hello"}),
    "GET /me/groups": Case(signed_in(200)),
    f"GET {MATCH}/seen": Case(signed_in(200)),
    f"PUT {MATCH}/seen": Case(signed_in(204), {"version": 1}),
    f"GET {MATCH}/notes": Case(signed_in(200)),
    f"PUT {MATCH}/notes": Case(signed_in(204), {"text": "mine"}),
    f"GET {MATCH}/stats": Case(anyone(200), finished),
    f"GET {MATCH}/stats/{{table}}.csv": Case(anyone(200), finished),
    "GET /games/{game_id}/stats": Case(anyone(200)),
    "GET /games/{game_id}/stats/{table}.csv": Case(anyone(200)),
    "GET /games/{game_id}/leaderboard": Case(anyone(200)),
    "GET /games/{game_id}/leaderboard.csv": Case(anyone(200)),
    "GET /players/{player_id}/stats": Case(anyone(200)),
    "GET /players/{player_id}/stats/{table}.csv": Case(anyone(200)),
    "POST /groups": Case(signed_in(201), NEW_MATCH | {"tables": 1}),
    "GET /groups/{group_id}": Case(owner(200, NOT_FOUND)),
    "POST /groups/{group_id}/join": Case(signed_in(200), lambda state: {"invite": state.group["invite"]}),
}


def path_in(state, pattern):
    def value(name):
        if name == "table":
            return next(
                iter(ok(state.owner.person.get(path_in(state, pattern.rpartition("/")[0])))["tables"])
            )
        return getattr(state, name)

    return re.sub(r"\{(\w+)\}", lambda found: value(found[1]), pattern)


def answers_to(server, mailbox, route, case, visibility):
    """A state is used until a command succeeds in it, so the refused ask what the next caller is granted."""
    (method, pattern), state, answers = route.split(), None, []
    for caller in CALLERS:
        if state is None:
            state = State(server, mailbox, visibility, case.seats)
            body = case.body(state) if callable(case.body) else case.body
            url = f"/api/v1{path_in(state, pattern)}"
        with server.http.stream(method, url, json=body, headers=state.people[caller].headers) as response:
            if not response.is_success:
                response.read()
            answers.append(response.status_code if response.is_success else refusal(response))
        if response.is_success and method != "GET":
            state = None
    return tuple(answers)


def check(server, mailbox, route, case):
    assert answers_to(server, mailbox, route, case, "unlisted") == case.answers
    if MATCH in route:
        nobody, _, *players = case.answers
        hidden = (NO_TOKEN if nobody == NO_TOKEN else NOT_FOUND, NOT_FOUND, *players)
        assert answers_to(server, mailbox, route, case, "private") == (case.if_private or hidden)


def test_every_documented_route_is_walked(server):
    paths = ok(server.http.get("/openapi.json"))["paths"]
    documented = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods.keys() - {"parameters"}
    }
    assert documented == ROUTES.keys()


@pytest.mark.parametrize("route", ROUTES)
def test_each_caller_gets_their_answer(server, mailbox, route):
    check(server, mailbox, route, ROUTES[route])


@pytest.mark.parametrize("part", ["", "/events", "/stream", "/export", "/undo"])
def test_a_seats_view_is_for_its_owner_alone(server, mailbox, part):
    check(server, mailbox, f"GET {MATCH}{part}?seat=0", Case(owner(200, NOT_YOUR_SEAT)))


@pytest.mark.parametrize("route", [f"POST {MATCH}/join", "POST /groups/{group_id}/join"])
def test_a_wrong_invite_lets_nobody_in(server, mailbox, route):
    check(server, mailbox, route, Case(signed_in(BAD_INVITE), {"invite": "wrong"}, seats=3))


def test_anyone_can_save_the_verifier(server):
    response = server.http.get("/verifier.html")
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert ok(server.nobody.get("/signing-key"))["key"] in response.text

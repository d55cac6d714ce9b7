"""Every route of the OpenAPI document, as nobody, a stranger, a rival and the owner.

The owner hosts the match, has seat 0, and owns the group and the token. "Gets in" means that the
answer is not 401, 403 or 404: a command may still be refused for what it asks.
"""

import re

import pytest

from tests.support.http import ok

CALLERS = ("nobody", "stranger", "rival", "owner")
ANYONE, SIGNED_IN, AT_TABLE, OWNER = (set(CALLERS[first:]) for first in range(4))
NEW_MATCH = {"game": "gem-bids", "seats": ["me", "open"]}
SEAT = {"seat": 0}
MATCH = "/matches/{match_id}"

# Each route's body or query, who gets in, and whether the match must have ended.
ROUTES = {
    "POST /players": ({"name": "Ada"}, ANYONE),
    "POST /sessions": ({}, ANYONE),
    "POST /sessions/resume": ({"link": "x"}, ANYONE),
    "DELETE /sessions/current": (None, SIGNED_IN),
    "POST /password-resets": ({"login": "x"}, ANYONE),
    "POST /password-resets/finish": ({"link": "x", "password": "x"}, ANYONE),
    "POST /email-confirmations": ({"link": "x"}, ANYONE),
    "GET /me": (None, SIGNED_IN),
    "PATCH /me": ({}, SIGNED_IN),
    "PUT /me/login": ({"login": "x", "password": "x"}, SIGNED_IN),
    "PUT /me/email": ({"email": ""}, SIGNED_IN),
    "POST /me/resume-link": ({}, SIGNED_IN),
    "POST /me/deletion": ({}, SIGNED_IN),
    "GET /me/tokens": (None, SIGNED_IN),
    "POST /me/tokens": ({}, SIGNED_IN),
    "DELETE /me/tokens/{token_id}": (None, OWNER),
    "GET /me/matches": (None, SIGNED_IN),
    "GET /games": (None, ANYONE),
    "GET /signing-key": (None, ANYONE),
    "GET /matches": (None, ANYONE),
    "POST /matches": (NEW_MATCH, SIGNED_IN),
    f"GET {MATCH}": (None, ANYONE),
    f"GET {MATCH}/events": (None, ANYONE),
    f"GET {MATCH}/stream": (None, ANYONE),
    f"GET {MATCH}/export": (None, ANYONE),
    f"GET {MATCH}/undo": (None, ANYONE),
    f"POST {MATCH}/join": ({"invite": "wrong"}, set()),
    f"POST {MATCH}/actions": (SEAT | {"prompt": "x", "action": {}}, OWNER),
    f"POST {MATCH}/retractions": (SEAT | {"of": 1}, OWNER),
    f"POST {MATCH}/rewinds": (SEAT | {"to": 1}, OWNER),
    f"POST {MATCH}/rewinds/{{proposal}}/votes": (SEAT | {"approve": True}, OWNER),
    f"POST {MATCH}/forks": ({"at": 1, "seats": ["me", "me"]}, SIGNED_IN),
    f"POST {MATCH}/resign": (SEAT, OWNER),
    f"POST {MATCH}/leave": (SEAT, OWNER),
    f"POST {MATCH}/rematch": ({}, AT_TABLE, "finished"),
    f"POST {MATCH}/abandon": ({}, OWNER),
    f"POST {MATCH}/pause": ({"on": True}, OWNER),
    f"POST {MATCH}/chat-switch": ({"on": False}, OWNER),
    f"POST {MATCH}/handovers": (SEAT, OWNER),
    f"GET {MATCH}/chat": (None, AT_TABLE),
    f"POST {MATCH}/chat": ({"text": "hello"}, AT_TABLE),
    "GET /me/groups": (None, SIGNED_IN),
    f"GET {MATCH}/seen": (None, SIGNED_IN),
    f"PUT {MATCH}/seen": ({"version": 1}, SIGNED_IN),
    f"GET {MATCH}/notes": (None, SIGNED_IN),
    f"PUT {MATCH}/notes": ({"text": "mine"}, SIGNED_IN),
    f"GET {MATCH}/stats": (None, ANYONE, "finished"),
    f"GET {MATCH}/stats/{{table}}.csv": (None, ANYONE, "finished"),
    "GET /games/{game_id}/stats": (None, ANYONE),
    "GET /games/{game_id}/stats/{table}.csv": (None, ANYONE),
    "GET /games/{game_id}/leaderboard": (None, ANYONE),
    "GET /games/{game_id}/leaderboard.csv": (None, ANYONE),
    "GET /players/{player_id}/stats": (None, ANYONE),
    "GET /players/{player_id}/stats/{table}.csv": (None, ANYONE),
    "POST /groups": (NEW_MATCH | {"tables": 1}, SIGNED_IN),
    "GET /groups/{group_id}": (None, OWNER),
    "POST /groups/{group_id}/join": ({"invite": "wrong"}, set()),
}


def who_gets_in(server, route, visibility="unlisted", query=""):
    body, _, *finished = ROUTES[route]
    method, path = route.split()
    owner, rival = server.match(visibility=visibility)
    if finished:
        ok(rival.post("/resign"))
    makers = {
        "match_id": lambda: owner.match,
        "proposal": lambda: "1",
        "table": lambda: next(iter(ok(owner.person.get(filled(path.rpartition("/")[0])))["tables"])),
        "game_id": lambda: "gem-bids",
        "player_id": lambda: owner.person.id,
        "token_id": lambda: ok(owner.person.post("/me/tokens"))["id"],
        "group_id": lambda: ok(owner.person.post("/groups", NEW_MATCH | {"tables": 1}))["id"],
    }

    def filled(pattern):
        return re.sub(r"\{(\w+)\}", lambda name: makers[name[1]](), pattern)

    url = f"/api/v1{filled(path)}{query}"
    admitted = set()
    for name, person in zip(
        CALLERS, (server.nobody, server.person(), rival.person, owner.person), strict=True
    ):
        with server.http.stream(method, url, json=body, headers=person.headers) as response:
            assert response.status_code < 500
            admitted |= set() if response.status_code in (401, 403, 404) else {name}
    return admitted


def test_every_documented_route_is_walked(server):
    paths = ok(server.http.get("/openapi.json"))["paths"]
    documented = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods.keys() - {"parameters"}
    }
    assert documented == ROUTES.keys()


@pytest.mark.parametrize("route", ROUTES)
def test_who_gets_in(server, route):
    allowed = ROUTES[route][1]
    assert who_gets_in(server, route) == allowed
    if MATCH in route:
        assert who_gets_in(server, route, "private") == allowed & AT_TABLE


@pytest.mark.parametrize("part", ["", "/events", "/stream", "/export", "/undo"])
def test_a_seats_view_is_for_its_owner_alone(server, part):
    assert who_gets_in(server, f"GET {MATCH}{part}", query="?seat=0") == OWNER


def test_anyone_can_save_the_verifier(server):
    response = server.http.get("/verifier.html")
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert ok(server.nobody.get("/signing-key"))["key"] in response.text

"""Who may do what, and who may see what.

ROUTES has every route of the OpenAPI document, as nobody, a stranger, a rival and the owner. The owner hosts
the match, has seat 0, and owns the group and the token. Each request is one that succeeds for whoever is
allowed it, so a refusal can only be for who sent it.

SEEN has each kind of match, and what is made from it, against every page and route that can be read.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import pytest

from domain.codec import to_data, to_json
from domain.match.invites import invite_for
from domain.match.upkeep import note_restore
from events.exports.format import read_export
from events.exports.verify import verify
from events.log.writer import Command
from events.migrations import open_store
from events.migrations.groups import OldGroup
from events.store import keys
from events.store.connection import connect
from tests.release import cli
from tests.support.http import Seat, ok, play_out, refusal
from tests.support.inside import Device, Inside
from tests.support.store import StoredMatch, roll_all
from tests.toys.gem_bids import GemBids, Seal
from turnstream.settings import Settings
from turnstream.wiring import Parts

CALLERS = ("nobody", "stranger", "rival", "owner")
NO_TOKEN, NOT_FOUND, FORBIDDEN = (401, "unauthorized"), (404, "not_found"), (403, "forbidden")
NOT_YOUR_SEAT, NOT_HOST, BAD_INVITE = (403, "not_your_seat"), (403, "not_host"), (403, "bad_invite")
NEW_MATCH = {"game": "gem-bids", "seats": ["me", "open"]}
NEW_TOURNAMENT = {"game": "gem-bids", "format": "swiss", "table_size": 2}
GROUP, TOURNAMENT = "/groups/{group_id}", "/tournaments/{tournament_id}"
SEAT = {"seat": 0}
MATCH = "/matches/{match_id}"
PASSWORD = "a good password"


@pytest.fixture(scope="module")
def site(redis_url):
    with connect(redis_url) as redis:
        redis.flushall()
    inside = Inside(Parts.wire(Settings(redis_url=redis_url)))
    yield inside
    inside.parts.subscriber.close()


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

    def __init__(self, site, visibility, seats):
        self.site = site
        self.owner, self.rival = site.match(visibility=visibility, seats=["me"] + ["open"] * (seats - 1))
        self.match_id, self.player_id, self.game_id = self.owner.match, self.owner.person.id, "gem-bids"
        people = (site.nobody, site.person(), self.rival.person, self.owner.person)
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
    def pupil(self):
        pupil = self.site.person("Pia")
        ok(pupil.post(f"/groups/{self.group_id}/join", {"invite": self.group["invite"]}))
        return pupil.id

    @cached_property
    def tournament(self):
        """With two bots, and the rival."""
        made = ok(self.owner.person.post("/tournaments", NEW_TOURNAMENT))
        for _ in range(2):
            ok(self.owner.person.post(f"/tournaments/{made['id']}/bots", {"bot": "bot:random"}))
        ok(self.rival.person.post(f"/tournaments/{made['id']}/join", {"invite": made["invite"]}))
        return made

    @property
    def tournament_id(self):
        return self.tournament["id"]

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

    def mailed_link(self, purpose):
        accounts = self.site.parts.queries.accounts
        return accounts.link(accounts.get(self.player_id), purpose)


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
    return {"link": state.mailed_link("confirm")}


def a_reset_link(state):
    ok(state.site.nobody.post("/email-confirmations", a_confirmation_link(state)))
    ok(state.site.nobody.post("/password-resets", {"login": f"login-{state.player_id}"}))
    return {"link": state.mailed_link("reset"), "password": "another password"}


def a_legal_action(state):
    prompt = state.owner.settled()["prompt"]
    return SEAT | {"prompt": prompt["id"], "action": prompt["actions"][0]["action"]}


def a_pupils_code(state):
    pupil, roll = state.pupil, ok(state.owner.person.get(f"/groups/{state.group_id}"))["roll"]
    return {"invite": state.group["invite"], "code": next(e["code"] for e in roll if e["player"] == pupil)}


def a_restored_match(state):
    writer = state.site.parts.writer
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
    "GET /me/away": Case(signed_in(200)),
    "PUT /me/away": Case(signed_in(200), {"until": None}),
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
    f"GET {MATCH}/orders?seat=0": Case(owner(200, NOT_YOUR_SEAT)),
    f"PUT {MATCH}/orders": Case(owner(200, NOT_YOUR_SEAT), SEAT | {"forced": True}),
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
    f"GET {MATCH}/review?seat=1": Case(anyone(202), finished),
    f"GET {MATCH}/stats": Case(anyone(200), finished),
    f"GET {MATCH}/stats/{{table}}.csv": Case(anyone(200), finished),
    "GET /games/{game_id}/stats": Case(anyone(200)),
    "GET /games/{game_id}/stats/{table}.csv": Case(anyone(200)),
    "GET /games/{game_id}/leaderboard": Case(anyone(200)),
    "GET /games/{game_id}/leaderboard.csv": Case(anyone(200)),
    "GET /feed": Case(anyone(200)),
    "GET /games/{game_id}/export": Case(anyone(200)),
    "GET /games/{game_id}/openings": Case(anyone(200)),
    "GET /players/{player_id}/export": Case(anyone(200)),
    "GET /players/{player_id}/stats": Case(anyone(200)),
    "GET /players/{player_id}/stats/{table}.csv": Case(anyone(200)),
    "POST /groups": Case(signed_in(201), NEW_MATCH | {"tables": 1}),
    "GET /groups/{group_id}": Case(owner(200, NOT_FOUND)),
    "POST /groups/{group_id}/join": Case(signed_in(200), lambda state: {"invite": state.group["invite"]}),
    f"POST {GROUP}/returns": Case(anyone(201), a_pupils_code),
    f"GET {GROUP}/results.csv": Case(owner(200, NOT_FOUND)),
    f"POST {GROUP}/start": Case(owner(200, NOT_FOUND), {"fill": None}),
    f"POST {GROUP}/pause": Case(owner(200, NOT_FOUND), {"on": True}),
    f"POST {GROUP}/chat-switch": Case(owner(200, NOT_FOUND), {"on": False}),
    f"POST {GROUP}/end": Case(owner(200, NOT_FOUND), {}),
    f"POST {GROUP}/rounds": Case(owner(200, NOT_FOUND), lambda state: state.pupil and {}),
    f"POST {GROUP}/pupils/{{pupil}}/attendance": Case(owner(200, NOT_FOUND), {"attendance": "absent"}),
    f"POST {GROUP}/pupils/{{pupil}}/move": Case(owner(200, NOT_FOUND), {"table": None}),
    f"POST {GROUP}/pupils/{{pupil}}/code": Case(owner(200, NOT_FOUND), {}),
    f"POST {GROUP}/deletion": Case(owner(200, NOT_FOUND), {}),
    "POST /tournaments": Case(signed_in(201), NEW_TOURNAMENT),
    f"GET {TOURNAMENT}": Case(anyone(200)),
    f"GET {TOURNAMENT}/standings.csv": Case(anyone(200)),
    f"POST {TOURNAMENT}/join": Case(signed_in(200), lambda state: {"invite": state.tournament["invite"]}),
    f"POST {TOURNAMENT}/bots": Case(owner(200, NOT_HOST), {"bot": "bot:easy"}),
    f"POST {TOURNAMENT}/withdrawals": Case(owner(200, NOT_HOST), {"player": "bot:random:1"}),
    f"POST {TOURNAMENT}/start": Case(owner(200, NOT_HOST), {}),
    f"POST {TOURNAMENT}/end": Case(owner(200, NOT_HOST), {}),
}


def path_in(state, pattern):
    def value(name):
        if name == "table":
            return next(
                iter(ok(state.owner.person.get(path_in(state, pattern.rpartition("/")[0])))["tables"])
            )
        return getattr(state, name)

    return re.sub(r"\{(\w+)\}", lambda found: value(found[1]), pattern)


def answers_to(site, route, case, visibility):
    """A state is used until a command succeeds in it, so the refused ask what the next caller is granted."""
    (method, pattern), state, answers = route.split(), None, []
    for caller in CALLERS:
        if state is None:
            state = State(site, visibility, case.seats)
            body = case.body(state) if callable(case.body) else case.body
            url = f"/api/v1{path_in(state, pattern)}"
        writes = site.writes()
        with site.http.stream(method, url, json=body, headers=state.people[caller].headers) as response:
            if not response.is_success:
                response.read()
                assert site.writes() == writes, "A refused request has stored something"
            answers.append(response.status_code if response.is_success else refusal(response))
        if response.is_success and method != "GET":
            state = None
    return tuple(answers)


def check(site, route, case):
    assert answers_to(site, route, case, "unlisted") == case.answers
    if MATCH in route:
        nobody, _, *players = case.answers
        hidden = (NO_TOKEN if nobody == NO_TOKEN else NOT_FOUND, NOT_FOUND, *players)
        assert answers_to(site, route, case, "private") == (case.if_private or hidden)


def test_every_documented_route_is_walked(site):
    paths = ok(site.http.get("/openapi.json"))["paths"]
    documented = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods.keys() - {"parameters"}
    }
    assert documented == {route.partition("?")[0] for route in ROUTES}


@pytest.mark.parametrize("route", ROUTES)
def test_each_caller_gets_their_answer(site, route):
    check(site, route, ROUTES[route])


@pytest.mark.parametrize("part", ["", "/events", "/stream", "/export", "/undo"])
def test_a_seats_view_is_for_its_owner_alone(site, part):
    check(site, f"GET {MATCH}{part}?seat=0", Case(owner(200, NOT_YOUR_SEAT)))


@pytest.mark.parametrize("route", [f"POST {MATCH}/join", "POST /groups/{group_id}/join"])
def test_a_wrong_invite_lets_nobody_in(site, route):
    check(site, route, Case(signed_in(BAD_INVITE), {"invite": "wrong"}, seats=3))


def test_anyone_can_save_the_verifier(site):
    response = site.http.get("/verifier.html")
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert ok(site.nobody.get("/signing-key"))["key"] in response.text


# Who may see what


class Played:
    """A finished match of two people whose names are theirs alone."""

    def __init__(self, site, kind):
        self.site, self.host = site, site.person("Teacher")
        self.people = [site.person(f"Zelda{self.host.id[:6]}{number}") for number in range(2)]
        *_, visibility = kind.split()
        terms = {"game": "gem-bids", "seats": ["open", "open"]}
        terms |= {} if visibility == "class" else {"visibility": visibility}
        self.is_older = kind.startswith("older")
        if "class" in kind and not self.is_older:
            made = ok(self.host.post("/groups", terms | {"tables": 1}))
            self.match, door = made["tables"][0]["match"], f"/groups/{made['id']}"
        else:
            made = ok(self.host.post("/matches", terms))
            self.match, door = made["id"], f"/matches/{made['id']}"
        self.first = self.match
        for person in self.people:
            ok(person.post(f"{door}/join", {"invite": made["invite"]}))
        self.finish()

    def finish(self):
        """Both move, which is enough for a rating."""
        roll_all(self.site.parts, self.match)
        seats = [
            Seat(each, self.match, ok(each.get(f"/matches/{self.match}"))["you"][0]) for each in self.people
        ]
        self.decision = seats[0].view()["version"]
        for seat in seats:
            seat.act()
        ok(seats[0].post("/resign"))

    def itself(self):
        pass

    def rematch(self):
        if self.is_older:
            # As store format 1 made it: hosted by whoever asked, under an id that follows from the match's.
            command = Command(f"rematch {self.match}", self.people[0].id)
            made = self.site.parts.commands.new_matches.create(command, "gem-bids", ["open", "me"])
            self.match = made.id
            ok(self.people[1].post(f"/matches/{made.id}/join", {"invite": made.invite}))
        else:
            (self.match,) = {ok(each.post(f"/matches/{self.match}/rematch"))["match"] for each in self.people}
        self.finish()

    def fork(self):
        body = {"at": self.decision, "seats": ["same", "same"]}
        self.match = ok(self.people[0].post(f"/matches/{self.match}/forks", body))["id"]
        self.finish()

    def fork_of_a_rematch(self):
        self.rematch()
        self.fork()

    def upgrade(self):
        """Makes it the table of a class of store format 1, and opens that store."""
        parts = self.site.parts
        group = OldGroup(self.first, self.host.id, "gem-bids", [self.first])
        parts.store.redis.set(keys.OLD_GROUP(group.id), to_json(group))
        parts.store.redis.hset(keys.STORE(), "format", 1)
        open_store(parts.store.redis)
        self.restart()

    def restart(self):
        self.site.parts.loader._cache.clear()

    def move_to_another_server(self, folder):
        """Here, the match is taken out of the store and imported again."""
        store, file = self.site.parts.store, folder / "match.jsonl"
        file.write_bytes(Seat(self.people[0], self.match).export())
        store.redis.delete(*(store.match_key(self.match, key) for key in keys.OF_A_MATCH))
        store.redis.delete(*map(keys.FEED, range(store.partitions)))
        self.restart()
        self.import_again = partial(
            cli.run, "import", file, "--redis-url", self.site.parts.settings.redis_url
        )
        return self.import_again()

    def naming(self, token, **ids):
        """The pages and routes that take just these ids, and whose answer names a player."""
        device, headers = Device(self.site.app, token), {"Authorization": f"Bearer {token}"} if token else {}
        found = set()
        for rule in self.site.app.url_map.iter_rules():
            if "GET" in rule.methods and rule.arguments == ids.keys() and rule.rule not in _NOT_READ:
                path = re.sub(r"<(.*?)>", lambda name: ids[name[1]], rule.rule)
                query = {"status": "finished"} if path == "/api/v1/matches" else {}
                response = device.client.get(path, headers=headers, query_string=query)
                assert response.status_code < 500
                if self.people[1].name in response.text:
                    found.add(rule.endpoint)
        return found


# A stream that never ends, and pages that are slow to draw and hold nothing of any match.
_NOT_READ = ("/matches/<match_id>/live", "/api", "/openapi.json", "/verifier.html", "/games/<game_id>/rules")
WATCH, LISTED, RANKED, COUNTED, NAMED = "watch", "listed", "ranked", "counted", "named on their page"
WAYS_TO_WATCH = {
    *("queries.view", "queries.events", "queries.export", "stream.stream", "analytics.match_stats"),
    *("match.page", "replay.page", "audit.page", "stats.match", "review.page"),
}
NOTHING = set()

# What someone who is not at the table can learn, by the kind of match and what was made from it.
SEEN = {
    ("public", "itself"): {WATCH, LISTED, RANKED, COUNTED, NAMED},
    ("public", "import"): {WATCH, COUNTED},
    ("unlisted", "itself"): {WATCH, RANKED, COUNTED, NAMED},
    ("unlisted", "fork_of_a_rematch"): {WATCH, RANKED, COUNTED, NAMED},
    ("private", "itself"): NOTHING,
    ("private", "rematch"): NOTHING,
    ("private", "fork"): NOTHING,
    ("private", "import"): NOTHING,
    ("class", "itself"): NOTHING,
    ("class", "rematch"): NOTHING,
    ("class", "fork"): NOTHING,
    ("class unlisted", "itself"): NOTHING,
    ("class public", "itself"): {WATCH, LISTED, RANKED, COUNTED, NAMED},
    ("older class", "itself"): NOTHING,
    ("older class", "rematch"): NOTHING,
    ("older class", "fork_of_a_rematch"): NOTHING,
    ("older class", "import"): NOTHING,
}


@pytest.mark.parametrize(("kind", "made"), SEEN)
def test_who_may_see_what(site, monkeypatch, tmp_path, kind, made):
    # A chart draws a table that is read here as JSON.
    monkeypatch.setattr("projections.render.charts.chart_of", lambda *_: None)
    redis = site.parts.store.redis
    kinds = (keys.LOG, keys.FEED, keys.GROUP_LOG, keys.GAME_TOTALS, keys.RATED_RESULTS)
    if earlier := [key for each in kinds for key in redis.keys(each.pattern)]:
        redis.delete(*earlier)
    played = Played(site, kind)
    getattr(played, made, played.itself)()
    if played.is_older:
        played.upgrade()
    if made == "import":
        played.move_to_another_server(tmp_path)
    site.project()
    stranger = site.person().token
    watched = played.naming(stranger, match_id=played.match)
    in_lists = played.naming(stranger) | played.naming(None, game_id="gem-bids")
    learnt = {
        WATCH: watched | played.naming(None, match_id=played.match),
        LISTED: in_lists & {"home.lobby", "queries.lobby"},
        RANKED: in_lists - {"home.lobby", "queries.lobby"},
        COUNTED: site.parts.queries.totals.read(GemBids).cases("endings"),
        NAMED: played.naming(stranger, player_id=played.people[1].id),
    }
    assert {what for what, ways in learnt.items() if ways} == SEEN[kind, made], learnt
    if made != "import":
        # So that finding no name means something. A fork's replay opens before anyone has a seat.
        expected = WAYS_TO_WATCH - ({"replay.page"} if "fork" in made else set())
        assert (watched or played.naming(played.people[0].token, match_id=played.match)) >= expected


def test_a_private_import_is_opened_by_those_for_whom_it_is_imported(site, tmp_path):
    played, reader = Played(site, "private"), site.person()
    assert "import it again with --for LOGIN" in played.move_to_another_server(tmp_path)
    ok(reader.send("PUT", "/me/login", {"login": reader.id, "password": PASSWORD}))
    assert refusal(Seat(reader, played.match).get()) == NOT_FOUND
    played.import_again("--for", reader.id)
    fork = ok(reader.post(f"/matches/{played.match}/forks", {"at": played.decision, "seats": ["me", "me"]}))
    for match in (played.match, fork["id"]):
        assert Seat(reader, match).view()["visibility"] == "private"
        assert refusal(site.spectator(match).get()) == NOT_FOUND


def test_a_private_matchs_fork_has_no_text_or_id_of_a_player_who_is_not_in_it(site):
    match = StoredMatch.start(parts := site.parts, visibility="private").roll()
    ada, bo = match.people
    for seat, motto in enumerate(["Ada wrote this", "Bo wrote this"]):
        match.act(seat)
        at = match.do("act", seat, match.view(seat).prompt.id, to_data(Seal(motto))).version
    match.roll().do("resign", 1)
    made = parts.commands.new_matches.fork(Command.of(ada), match.id, at, ["me", "me"])
    fork = StoredMatch(parts, made.id, [ada, ada])
    fork.roll().do("resign", 1)
    exported = read_export(fork.export())
    assert verify(exported).entries
    assert set(exported.header.words.values()) >= {"Ada wrote this", "(private)"}
    assert [each for each in (bo, "Bo wrote") if each.encode() in fork.export()] == []


def test_a_private_match_names_nobody_to_a_guest_of_its_fork_or_by_an_invite_that_is_used_up(site):
    ada, bo = site.match(visibility="private")
    invite = invite_for(site.parts.loader.load(ada.match).match.seed)
    assert ">Bo<" not in Device(site.app).get(f"/matches/{ada.match}/join?invite={invite}").text
    ada.act()
    at = bo.act()["version"]
    ok(bo.post("/resign"))
    fork, cy = (
        ok(ada.person.post(f"/matches/{ada.match}/forks", {"at": at, "seats": ["me", "open"]})),
        site.person("Cy"),
    )
    ok(cy.post(f"/matches/{fork['id']}/join", {"invite": fork["invite"]}))
    assert {event["by"]["name"] for event in Seat(cy, fork["id"]).events() if event["by"]} == {"Ada", "Cy"}
    ok(Seat(cy, fork["id"], 1).post("/resign"))
    exported = Seat(cy, fork["id"]).export()
    assert verify(read_export(exported)).entries
    assert bo.person.id.encode() not in exported


# What a seat keeps secret from those who may watch


def types_and_data(events):
    return [(event["type"], event["data"]) for event in events]


def test_a_rival_and_a_spectator_get_every_seq_and_no_secret(site):
    ada, bo = site.match()
    dealt, version = ada.settled()["version"], ada.act()["version"]
    for outsider in (bo, site.spectator(ada.match)):
        for at in (None, dealt, version):
            hidden = outsider.view(at=at)["board"]["players"][0]
            assert (hidden["hand"], hidden["bid"]) == (None, None)
        exported = [json.loads(line) for line in outsider.export().splitlines()]
        assert (exported[0]["seed"], exported[0]["complete"]) == (None, False)
        for events in (outsider.events(), outsider.stream(version), exported[1:]):
            assert [event["seq"] for event in events] == list(range(1, version + 1))
            assert types_and_data(events[5:8]) == [("Hidden", {})] * 3
            assert types_and_data(events[-2:]) == [("ActionHidden", {"seat": 0}), ("BidHidden", {"seat": 0})]
    assert ada.events()[-1]["type"] == "BidMade"


def test_no_page_shows_a_secret_or_the_seed(site):
    ada, _ = site.match()
    version = ada.act()["version"]
    seed = site.parts.loader.load(ada.match).match.seed.hex()
    for page in ("", "/audit", f"/replay?at={version}", f"/replay?at={version}&open=1"):
        html = site.http.get(f"/matches/{ada.match}{page}").text
        assert "Ada bids a card." in html
        assert not [secret for secret in (seed, "is dealt", "chooses:", "Drawn for") if secret in html]


def test_a_proposal_says_what_was_seen_without_showing_it(site):
    ada, bo = site.match()
    for seat in (ada, ada, bo, bo):
        resting = seat.act()["version"]
    ada.act({"type": "peek"})
    assert ada.post("/rewinds", to=resting).status_code == 202
    proposal = bo.view()["proposal"]
    assert proposal["takes_back"] == ["Ada makes a choice."]
    assert proposal["seen"] == ["Only Ada has seen something that is hidden from you."]


def test_at_the_end_everything_is_open_but_the_past_is_as_it_was_seen(site):
    ada, bo = site.match()
    dealt, watcher = ada.settled()["version"], site.spectator(ada.match)
    assert refusal(ada.person.post(f"/matches/{ada.match}/forks", {"at": dealt, "seats": ["me", "me"]})) == (
        409,
        "has_secrets",
    )
    play_out([ada, bo])
    assert "Hidden" not in {event["type"] for event in watcher.events()}
    assert watcher.view()["board"]["players"][0]["hand"]
    assert watcher.view(at=dealt)["board"]["players"][0]["hand"] is None
    fork = ok(ada.person.post(f"/matches/{ada.match}/forks", {"at": dealt, "seats": ["me", "open"]}))["id"]
    warning = site.spectator(fork).view()["known_secrets"]
    assert "knows the secrets" in warning
    assert warning in Device(site.app).get(f"/matches/{fork}").text
    assert watcher.view()["known_secrets"] is None

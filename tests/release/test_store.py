"""Today's server, on a release's data folder and on its restored backup."""

import random
import time
from pathlib import Path

import pytest

from tests.release import cli
from tests.release.lasting import NEW_RULES, as_private, changes, without_marks, without_new_actions
from tests.release.playing import SHIP_NAME, at_rest, play
from tests.support.http import PATIENCE, Person, Seat, ok, refusal, until
from tests.support.server import ENVIRONMENT, Server, turnstream

MOVES = 4


class Upgraded(Server):
    """Nobody gives it the owner's packs: a match keeps its own."""

    def __init__(self, release, folder):
        self.record, self.marks = release.record, {}
        path = f"{Path(__file__).with_name('signing_date')}:{ENVIRONMENT['PYTHONPATH']}"
        super().__init__(folder, PYTHONPATH=path, SIGNING_TIME=str(self.record["made"]))

    def bearer(self, token):
        person = Person(self.http)
        person.headers = {"Authorization": f"Bearer {token}"}
        return person

    def known(self, name):
        return self.bearer(self.record["people"][name]["token"]) if name else self.nobody

    def host(self, name):
        match = self.record["matches"][name]
        return Seat(self.known(match["host"]), match["id"])

    def seats(self, match, newcomer):
        """Those that people hold, in a host's match."""
        people = {each["id"]: self.bearer(each["token"]) for each in self.record["people"].values()}
        people[newcomer.id] = newcomer
        held = [each for each in match.view()["seats"] if not each["bot"]]
        return [Seat(people[each["player"]], match.match, each["seat"]) for each in held]

    def changed_answers(self, answers):
        """Lists and ratings may be a moment behind, above all after a restore."""
        deadline, found = time.monotonic() + PATIENCE, []
        for old in answers:
            while (changed := self._changes(old)) and time.monotonic() < deadline:
                time.sleep(0.1)
            found += changed[:3]
        return found

    def _changes(self, old):
        now = self.known(old["by"]).send("GET", old["path"])
        if any(self.host(name).match in old["path"] for name in ("class-playing", "class-open")):
            old = as_private(old)
        new = without_marks(now.json(), self.marks)
        if isinstance(new, dict) and new.get("game") in NEW_RULES:
            new = without_new_actions(old["answer"], new)
        return changes(old["path"], (old["status"], old["answer"]), (now.status_code, new))

    def find_marks(self, name, is_playing):
        """A restore adds one event to an unfinished match, and so do new rules. Nothing else changes."""
        match, host = self.record["matches"][name], self.host(name)
        due = ["MatchRestored"] * self.is_restored
        due += ["MatchRulesChanged"] * (is_playing and match["game"] in NEW_RULES)
        if due:
            until(lambda: host.view()["version"] >= match["version"] + len(due))
            before, *added = host.events()[match["version"] - 1 :]
            assert sorted(event["type"] for event in added) == due
            self.marks |= {(host.match, str(event["seq"])): before for event in added}


@pytest.fixture(scope="module", params=["data folder", "backup"])
def store(request, release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    if request.param == "backup":
        restored = turnstream("restore", release.folder / "store.backup", "--data-dir", folder / "data")
        assert restored.returncode == 0, restored.stderr
    else:
        release.unpack("data", folder / "data")
    with Upgraded(release, folder) as server:
        server.is_restored = request.param == "backup"
        for name in release.matches("open", "playing"):
            server.find_marks(name, is_playing=name in release.matches("playing"))
        # Asked before any test plays on, so that the tests may run in any order.
        server.changed_at_start = server.changed_answers(release.answers["api"])
        if request.param == "data folder":
            # So the tests below meet archived matches here, and the same matches in Redis after the restore.
            done = turnstream("archive", "--data-dir", folder / "data")
            assert (
                f"Archived {len(list(server.folder.glob('archive/*/*/*.gz'))) or 'some'} matches"
                in done.stdout
            )
            server.changed_at_start += server.changed_answers(release.answers["api"])
        yield server


def test_it_answers_what_the_release_answered(store):
    assert not store.changed_at_start, "\n".join(store.changed_at_start[:40])


def test_every_route_is_still_there(store):
    paths = ok(store.http.get("/openapi.json"))["paths"]
    routes = {f"{method} {path}" for path, methods in paths.items() for method in methods}
    assert set(store.record["routes"]) - routes == set()


def test_people_sign_in_as_they_did(store):
    accounts, nobody = store.record["accounts"], store.nobody
    assert ok(store.bearer(accounts["extra_token"]).get("/me"))["name"] == "Ada"
    assert refusal(store.bearer(accounts["revoked_token"]).get("/me")) == (401, "unauthorized")
    assert ok(nobody.send("GET", "/me", headers={"Cookie": accounts["cookie"]}))["name"] == "Ada"
    assert ok(nobody.post("/sessions", accounts["login"]))["name"] == "Ada"
    assert ok(nobody.post("/sessions/resume", {"link": accounts["resume_link"]}))["name"] == "Bo"
    reset = {"link": accounts["reset_link"], "password": "a new password"}
    assert ok(nobody.post("/password-resets/finish", reset))["name"] == "Eve"


def test_a_repeated_command_gets_its_first_answer(store):
    found = []
    # A deleted account can repeat nothing.
    for old in (each for each in store.record["repeats"] if each["by"] != "Zed"):
        again = store.known(old["by"]).post(old["path"], old["body"], old["key"])
        # A group's tables are shown as they stand now.
        first = {name: value for name, value in old["answer"].items() if name != "tables"}
        found += changes(old["path"], (old["status"], first), (again.status_code, again.json()))
    assert found == []


def test_typed_text_is_in_the_history(store):
    assert any(SHIP_NAME in event["text"] for event in store.host("short").events())


def test_a_rematch_is_not_made_twice(store):
    rematch = store.record["matches"]["rematch"]
    assert ok(store.known("Bo").post(f"/matches/{rematch['of']}/rematch"))["match"] == rematch["id"]


def test_a_clock_gives_back_the_time_since_the_release(store, tmp_path):
    match = store.record["running_clock"]
    host = Seat(store.bearer(match["tokens"][0]), match["id"], 0)
    added = until(lambda: without_marks(host.events()[match["version"] :], {}))
    assert added[0]["type"] == "ClockExtended"
    ok(host.post("/resign"))
    assert "Sound" in cli.verify(host.export(), [match["receipt"]], tmp_path)


def test_finished_matches_are_exported_as_they_were(store, release):
    for name in release.matches("finished"):
        # The first line is the header, which may gain fields.
        assert store.host(name).export().splitlines()[1:] == release.export(name).splitlines()[1:], name


def test_unfinished_matches_play_on_and_verify(store, release, tmp_path):
    """All do so in the data folder. In the backup, to save time, one of each game and those with invites."""
    names, rolled = release.matches("open", "playing"), set()
    if store.is_restored:
        names = [name for name in names if name.endswith(("running", "open", "offered", "short"))]
    for name in names:
        match, host = store.record["matches"][name], store.host(name)
        seats = take_up(store, name)
        before = at_rest(seats[0])["version"]
        view = play(seats, 1000 if name == "short" else MOVES, random.Random(0))
        assert view["version"] >= before + MOVES, name
        assert name != "short" or view["status"] == "finished"
        for seat in seats:
            if host.view()["status"] != "finished":
                ok(seat.post("/resign"))
        rolled |= {match["game"] for event in host.events()[before:] if event["type"] == "ChanceResolved"}
        assert f"Sound: match {match['id']}" in cli.verify(host.export(), match["receipts"], tmp_path), name
    assert "black-hole-explorer" in rolled


def take_up(store, name):
    """Uses a match's old invite, ends its pause and agrees to its proposal. Returns the people's seats."""
    match, host, newcomer = store.record["matches"][name], store.host(name), store.person("New")
    if "invite" in match:
        door = f"/groups/{match['group']}" if "group" in match else f"/matches/{match['id']}"
        assert ok(newcomer.post(f"{door}/join", {"invite": match["invite"]}))["seat"] == 1
    view, seats = host.view(), store.seats(host, newcomer)
    if view["paused"]:
        ok(host.person.post(f"/matches/{host.match}/pause", {"on": False}))
    if proposal := view["proposal"]:
        ok(seats[1].post(f"/rewinds/{proposal['id']}/votes", approve=True))
        assert host.view()["board"] == host.view(at=proposal["to"])["board"] != view["board"]
    return seats

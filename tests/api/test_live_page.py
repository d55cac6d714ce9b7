"""The match page's stream, and what a browser may keep."""

import json
import re
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random

import httpx
import pytest
from freezegun import freeze_time

from api.pages.patches import Held, Lines
from api.pages.table_page import Beside
from events.log.writer import Command
from events.people.players import token_id
from tests.support.browser import session_cookie
from tests.support.http import PATIENCE, ok, play_out
from tests.support.samples import OWN_GAMES
from tests.support.store import StoredMatch

CLIENT = {"timeout": PATIENCE, "trust_env": False, "verify": False}


def applied(old, items):
    return [
        line for each in items for line in ([each] if isinstance(each, str) else old[each[0] :][: each[1]])
    ]


@pytest.mark.parametrize("seed", range(30))
def test_a_patch_turns_the_old_lines_into_the_new(seed):
    rng = Random(seed)
    words = ["", "</g>", *(f"<a line that is long enough {number}>" for number in range(8))]
    old, new = (rng.choices(words, k=rng.randrange(1, 30)) for _ in range(2))
    assert applied(old, Lines("\n".join(new)).patch(Held(old))) == new


def get(server, path, headers=None):
    """Not by the server's own client, which would keep the cookie."""
    return httpx.get(server.url + path, headers=headers, **CLIENT)


def cookie_of(server, person):
    return {"Cookie": "{name}={value}".format(**session_cookie(server, person))}


@contextmanager
def drawings(server, seat, **headers):
    """Each drawing as the script would put it together, with its digest and its patch."""

    def read(stream):
        lines = []
        for line in stream.iter_lines():
            if line.startswith("data: ") and "patch" in (message := json.loads(line.removeprefix("data: "))):
                lines = applied(lines, message["patch"])
                yield "\n".join(lines), message["digest"], message["patch"]

    headers |= cookie_of(server, seat.person) if seat.seat is not None else {}
    with httpx.stream("GET", f"{server.url}/matches/{seat.match}/live", headers=headers, **CLIENT) as stream:
        assert stream.headers["content-encoding"] == "gzip"
        yield read(stream)


def test_each_move_of_the_bots_is_sent_as_a_step_of_its_own(server):
    seats = ["me", "bot:random", "bot:random", "bot:random"]
    (ada,) = server.match("celestian", players=1, seats=seats, options={"start": "corners"})
    with drawings(server, ada) as sent:
        next(sent)
        ada.act()
        recaps = [next(sent)[0].count('<li id="recap-') for _ in range(4)]
    assert recaps == [1, 2, 3, 4]


def test_a_stream_shows_only_its_own_hand_and_patches_only_its_own_players_drawing(server):
    ada, bo = server.match()
    ada.settled()
    with drawings(server, ada) as sent:
        own, digest, _ = next(sent)
    assert ("Ada is dealt" in own, "Bo is dealt" in own) == (True, False)
    with drawings(server, bo, **{"Turnstream-Has": digest}) as sent:
        assert all(isinstance(item, str) for item in next(sent)[2])
    with drawings(server, server.spectator(ada.match)) as sent:
        assert "is dealt" not in next(sent)[0]


def test_pages_are_compressed_and_what_never_changes_is_kept(server):
    ada, _ = server.match("celestian")
    page = get(server, f"/matches/{ada.match}")
    assert (page.headers["content-encoding"] != "", page.headers["cache-control"]) == (True, "no-store")
    files = re.findall(r'(?:href|src)="([^"]+\.(?:css|js|svg)[^"]*)"', page.text)
    assert len(files) > 5
    assert [each for each in files if "immutable" not in get(server, each).headers["cache-control"]] == []
    assert "immutable" not in get(server, "/static/v-000000000000/theme.css").headers["cache-control"]


def test_a_link_to_a_move_opens_for_whoever_may_watch(server):
    ada, bo = server.match()
    ada.act()
    own = get(server, f"/matches/{ada.match}", headers=cookie_of(server, ada.person)).text
    link = re.search(r'class="seq" href="([^"]+)"', own)[1]
    assert "seat=" not in link
    for path in (link, f"{link}&seat=0"):
        for headers in ({}, cookie_of(server, bo.person)):
            seen = get(server, path, headers=headers)
            assert (seen.status_code, "Ada is dealt" in seen.text) == (200, False)


def test_no_page_of_a_match_uses_the_engines_words(server):
    ada, bo = server.match(options={"rounds": 1})
    before = ada.settled()["version"]
    ada.post("/retractions", of=ada.act()["version"])
    ada.act()
    bo.act()
    bo.post(f"/rewinds/{ada.post('/rewinds', to=before).json()['proposal']}/votes", approve=True)
    paths = [f"/matches/{ada.match}{page}" for page in ("", f"/replay?at={before}")]
    pages = [get(server, path, headers=cookie_of(server, ada.person)).text for path in paths]
    play_out([ada, bo])
    pages += [get(server, path).text for path in (*paths, f"/matches/{ada.match}/fork?at={before}")]
    words = " ".join(re.sub(r"<[^>]*>", " ", page) for page in pages)
    assert "Ada undoes 2 moves, agreed by Bo." in words
    assert re.findall(r"(?i)version|rewind|rewound|retract", words) == []


@pytest.mark.parametrize("game", OWN_GAMES)
def test_the_rules_tab_has_no_rule_codes(server, game):
    assert re.findall(r".{20}\b[A-Z]{2}\d+\b", get(server, f"/games/{game}/rules?part=1").text) == []


def test_the_stream_ends_when_its_player_signs_out(server):
    ada, bo = server.match()
    ada.settled()
    with drawings(server, ada) as sent:
        next(sent)
        server.parts.commands.tokens.revoke(ada.person.id, token_id(ada.person.token))
        bo.act()
        assert next(sent, None) is None


def test_a_claim_is_offered_on_a_page_that_was_left_open(parts):
    match = StoredMatch.start(parts, "celestian")
    with parts.app().test_request_context():
        before = Beside.of(match.reading(1))
        with freeze_time(datetime.now(UTC) + timedelta(days=8)):
            assert Beside.of(match.reading(1)) != before


def test_a_forks_replay_names_whoever_saw_an_inherited_position(server):
    ada, bo = server.match(options={"rounds": 1})
    ada.settled()
    ada.act()
    at = bo.act()["version"]
    play_out([ada, bo])
    fork = ok(bo.person.post(f"/matches/{ada.match}/forks", {"at": at, "seats": ["me", "bot:random"]}))["id"]
    page = get(server, f"/matches/{fork}/replay", cookie_of(server, bo.person)).text
    assert ("Inherited" in page, re.findall("as (.*) saw it then", page)) == (True, ["Ada"])


def test_a_page_does_not_grow_with_a_chain_of_rematches(parts):
    match, sizes = StoredMatch.start(parts, visibility="public"), []
    client = parts.app().test_client()
    for _ in range(30):
        parts.commands.matches.resign(
            Command.of(match.people[0]), match.id, match.record.seats_of(match.people[0])[0]
        )
        [rematch] = {parts.commands.rematches.join(each, match.id).match for each in match.people}
        page = client.get(f"/matches/{match.id}").text
        assert 'data-status="finished"' in page
        sizes.append(len(page))
        match = StoredMatch(parts, rematch, match.people)
    assert max(sizes[20:]) < max(sizes[1:10]) + 100

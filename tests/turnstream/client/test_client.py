"""The client through a crash of the web server is in test_new_game.py, which has a server of its own."""

import json
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from events.exports.format import read_export
from events.exports.verify import verify
from tests.support.http import PATIENCE, until
from tests.support.manual import code_blocks
from tests.support.relay import Relay
from tests.support.server import ENVIRONMENT
from turnstream import Client, Refused, Unavailable


def reply(status, body=b"", *headers):
    lines = [f"HTTP/1.1 {status} X", "Connection: close", f"Content-Length: {len(body)}", *headers, "", ""]
    return "\r\n".join(lines).encode() + body


def first(view, prompt):
    return prompt.actions[0].action


def asked(client, match, seat=0):
    return until(lambda: client.view(match, seat).prompt)


def actions_in(client, match, seat=0):
    return [event for event in client.events(match, seat) if event.type == "ActionTaken"]


@pytest.fixture
def ada(server):
    with Client.guest(server.url, "Ada") as client:
        yield client


@pytest.fixture
def match(ada):
    return ada.create_match("gem-bids", ["me", "me"]).id


def test_every_command_and_query(server, ada):
    bo = Client.guest(f"{server.url}/api/v1/", "Bo")
    assert "gem-bids" in [game.id for game in Client(server.url).games()]
    made = ada.create_match("gem-bids", ["me", "open"], options={"rounds": 2})
    assert bo.join(made.id, made.invite).seat == 1
    prompt = asked(ada, made.id)
    start = ada.view(made.id).version
    bid = ada.act(made.id, 0, prompt.id, prompt.actions[0].action)
    ada.retract(made.id, 0, bid.version)
    prompt = asked(bo, made.id, 1)
    bo.act(made.id, 1, prompt.id, prompt.actions[0].action)
    bo.vote(made.id, 1, ada.rewind(made.id, 0, start).proposal, True)
    assert bo.view(made.id, 1).board == bo.view(made.id, 1, at=start).board
    assert ada.request("put", f"/matches/{made.id}/notes", {"text": "mine"}) is None
    assert ada.request("GET", f"/matches/{made.id}/notes") == {"text": "mine"}
    receipt = bo.resign(made.id, 1)
    assert ada.view(made.id).result.winners == [0]
    assert verify(read_export(ada.export(made.id))).seq_of(receipt.hash) == receipt.version
    assert ada.view(ada.fork(made.id, start, ["me", "me"]).id).you == [0, 1]


def test_a_refusal_is_raised_at_once_with_its_code(server, ada, match):
    with Relay(server) as relay, pytest.raises(Refused, match="409 stale_prompt") as caught:
        Client(relay.url, ada.token).act(match, 0, "old", {"type": "seal"})
    assert (caught.value.status, caught.value.code) == (409, "stale_prompt")
    assert b"".join(relay.requests).count(b"POST") == 1


@pytest.mark.parametrize("name", ["x/events", "x?seat=0", "x#", "é ü"])
def test_a_match_id_is_one_part_of_the_path(ada, match, name):
    with pytest.raises(Refused, match="not_found"):
        ada.view(name.replace("x", match).replace("/events", "/../../games"))


def test_a_command_whose_replies_are_lost_is_carried_out_once(server, ada, match):
    prompt = asked(ada, match)
    with Relay(server, 0, 30, reply(502, b"<h1>Bad Gateway</h1>"), 0) as relay:
        receipt = Client(relay.url, ada.token).act(match, 0, prompt.id, prompt.actions[0].action)
    keys = [re.search(rb"Idempotency-Key: (\w+)", request)[1] for request in relay.requests]
    assert keys == keys[:1] * 5
    assert len(actions_in(ada, match)) == 1
    assert receipt.hash == ada.view(match).hash


def test_a_reply_that_is_cut_anywhere_is_asked_for_again(server, ada, match, monkeypatch):
    asked(ada, match)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with Relay(server, *range(0, 1000, 37)) as relay:
        assert Client(relay.url, ada.token).view(match, 0) == ada.view(match, 0)
    with Relay(server, *range(0, 1000, 37)) as relay, pytest.raises(Refused, match="404 not_found"):
        Client(relay.url).view("nosuchmatch")


def test_a_client_that_gives_up_names_the_key_to_ask_again_with(server, ada):
    with Relay(server, 0) as relay, pytest.raises(Unavailable, match="Gave up on POST") as caught:
        Client(relay.url, ada.token, patience=0).create_match("gem-bids", ["me", "open"])
    [stored] = until(lambda: ada.request("GET", "/me/matches")["matches"])
    assert ada.create_match("gem-bids", ["me", "open"], key=caught.value.key).id == stored["id"]


def test_it_pauses_for_as_long_as_retry_after_says(server, monkeypatch):
    pauses = []
    limited = json.dumps({"code": "rate_limited", "detail": "Too many."}).encode()
    faults = [reply(429, limited, "Retry-After: 7"), reply(503, b"", "Retry-After: soon")]
    with Relay(server, *faults, reply(429, limited, "Retry-After: 3600")) as relay:
        monkeypatch.setattr(time, "sleep", pauses.append)
        with pytest.raises(Unavailable, match=r"Too many\. \(429 rate_limited\)"):
            Client(relay.url).games()
    assert [int(pause) for pause in pauses] == [7, 0]


def test_patience_is_in_seconds_however_many_attempts_they_hold(monkeypatch):
    clock = SimpleNamespace(now=0)
    clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr("turnstream.client.transport.time", clock)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable):
            Client(f"http://127.0.0.1:{closed.getsockname()[1]}", patience=2400).games()
    assert 2398 <= clock.now <= 2400


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (reply(200, b"<html>"), "not Turnstream's"),
        (reply(404, b"<html>"), "did not come from Turnstream"),
        (reply(301, b"", "Location: /elsewhere"), "moved to /elsewhere"),
    ],
)
def test_another_kind_of_server_is_named_as_such(server, answer, told):
    with Relay(server, answer) as relay, pytest.raises(Refused, match=told):
        Client(relay.url).games()
    assert len(relay.requests) == 1


@pytest.mark.parametrize("url", ["", "127.0.0.1:8000", "ftp://127.0.0.1", "http://127.0.0.1/?a=1"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(ValueError, match="looks like http://"):
        Client(url)


def test_a_server_that_never_comes_is_unavailable():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="refused"):
            Client(f"http://127.0.0.1:{closed.getsockname()[1]}", patience=0.1).games()


def test_a_stream_that_is_cut_anywhere_resumes_with_no_gap_and_no_repeat(server, ada):
    match = ada.create_match("gem-bids", ["me", "bot:random"]).id
    with Relay(server, 0, *range(1500, 2500, 97)) as relay, ThreadPoolExecutor() as pool:
        followed = pool.submit(list, Client(relay.url, ada.token).follow(match, 0, after=2))
        end = ada.play(match, 0, first)
        heard = [(event.seq, event.hash) for event in followed.result(PATIENCE)]
    assert heard == [(event.seq, event.hash) for event in ada.events(match, after=2)]
    assert heard[-1] == (end.version, end.hash)
    assert len(relay.requests) > 5


def test_a_stream_that_only_ever_closes_is_given_up(server, ada, match):
    with Relay(server, *[reply(200, b"retry: 1000\n\n")] * 20) as relay, pytest.raises(Unavailable):
        next(Client(relay.url, patience=0.1).follow(match))


def test_play_agrees_to_a_rewind_and_outlasts_a_stale_prompt(server, ada):
    bo = Client.guest(server.url, "Bo")
    made = ada.create_match("gem-bids", ["me", "open"], options={"rounds": 1})
    bo.join(made.id, made.invite)
    asked(ada, made.id)
    start, prompts = ada.view(made.id).version, []

    def choose(view, prompt):
        prompts.append(prompt.id)
        if len(prompts) == 1:
            own = asked(ada, made.id)
            ada.act(made.id, 0, own.id, own.actions[0].action)
            assert ada.rewind(made.id, 0, start).proposal is None
        return first(view, prompt)

    with ThreadPoolExecutor() as pool:
        playing = pool.submit(bo.play, made.id, 1, choose)
        until(lambda: ada.view(made.id).waiting.seats == [0])
        assert ada.rewind(made.id, 0, start).proposal
        until(lambda: len(prompts) == 5)
        assert ada.play(made.id, 0, first).result == playing.result(PATIENCE).result
    assert [event.undone for event in actions_in(ada, made.id) if event.seat == 1] == [
        True,
        True,
        False,
        False,
    ]


def test_the_manuals_bot_plays_a_match(server, tmp_path):
    [bot] = code_blocks("api.md", "python")
    assert len(bot.splitlines()) <= 20
    (tmp_path / "bot.py").write_text(bot)
    command = [sys.executable, tmp_path / "bot.py", server.url]
    told = subprocess.check_output(command, env=ENVIRONMENT, text=True, timeout=120).splitlines()
    end = Client(server.url).view(told[0].rpartition("/")[2])
    assert [int(line.split()[0]) for line in told[1:-1]] == list(range(1, end.version + 1))
    assert told[-1] == f"Winners: {[end.seats[seat].name for seat in end.result.winners]}"


def test_importing_turnstream_loads_no_server_and_no_network():
    script = "import sys, turnstream; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=ENVIRONMENT, text=True).split()
    assert {"ssl", "urllib3", "redis", "flask", "jinja2", "duckdb"}.isdisjoint(loaded)

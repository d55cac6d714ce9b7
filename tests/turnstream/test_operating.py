"""One server as an operator would run it, through a full Redis, a full disk and failing requests."""

import json
import socket
from contextlib import ExitStack

import httpx
import psutil
import pytest

from events.exports.format import read_export
from events.exports.verify import verify
from tests.api.test_accounts import last_part, with_login
from tests.api.test_metrics import REQUESTS, scrape
from tests.support.http import PATIENCE, Site, ok, play_out, refusal, until
from tests.support.receivers import Hook
from tests.support.server import Server
from turnstream.launcher.append_only_file import newest_part


@pytest.fixture(scope="module")
def server(tmp_path_factory, mailbox):
    options = ["--web-processes", "2", "--max-memory", "1 GB", "--log-format", "json", "--log-requests", "on"]
    options += ["--smtp-url", mailbox.url, "--private-webhooks", "on"]
    with Server(tmp_path_factory.mktemp("operated"), *options) as running:
        yield running


def test_the_counts_of_all_web_processes_add_up_and_outlive_one_that_is_killed(server):
    ada, _ = server.match()
    until(lambda: len(server.children(" api ")) == 3)
    workers = [each for each in server.children(" api ") if each.ppid() != server.process.pid]
    with ExitStack() as opened:
        one_off = {"headers": {"Connection": "close"}, "trust_env": False, "timeout": PATIENCE}
        site = Site(opened.enter_context(httpx.Client(base_url=server.url, **one_off)))
        for stopped in workers:
            # So that the other one must answer.
            stopped.suspend()
            for _ in range(5):
                site.http.get("/api/v1/games")
            opened.enter_context(site.http.stream("GET", f"/api/v1/matches/{ada.match}/stream"))
            stopped.resume()
        both = scrape(site)
        assert (both[REQUESTS, "GET", "/api/v1/games", "200"], both["open_streams",]) == (10, 2)
        assert both["store_memory_limit_bytes",] == 2**30
        workers[0].kill()
        until(lambda: not workers[0].is_running() and scrape(site)["open_streams",] == 1)
        assert scrape(site)[REQUESTS, "GET", "/api/v1/games", "200"] == 10


def first_action(seat):
    prompt = seat.settled()["prompt"]
    return {"prompt": prompt["id"], "action": prompt["actions"][0]["action"]}


def test_dice_that_fall_due_as_redis_fills_are_rolled_when_there_is_room(server):
    redis, (roller,) = server.parts.store.redis, server.children("--role chance")
    roller.suspend()
    ada, bo = server.match()
    redis.config_set("maxmemory", 1)
    try:
        roller.resume()
        until(lambda: "A worker waits until Redis takes writes" in server.log.read_text())
        assert refusal(ada.person.post(f"/matches/{ada.match}/pause", {"on": True})) == (
            503,
            "store_unavailable",
        )
        assert ada.view()["waiting"]["on"] == "chance"
    finally:
        redis.config_set("maxmemory", "1gb")
    play_out([ada, bo])
    verify(read_export(ada.export()))


def test_a_command_that_the_disk_cannot_hold_gets_503_and_is_taken_once_when_sent_again(server):
    ada, bo = server.match()
    waiting, receipt = first_action(bo), ada.act()
    (redis,) = server.children("redis")
    # The next write of any length is torn, and the one after it kills Redis.
    size = newest_part(server.folder).stat().st_size + 300
    supervisor = psutil.Process(server.process.pid)
    supervisor.suspend()
    try:
        redis.rlimit(psutil.RLIMIT_CORE, (0, 0))
        redis.rlimit(psutil.RLIMIT_FSIZE, (size, size))
        assert refusal(bo.post("/actions", key="once", **waiting)) == (503, "store_unavailable")
        until(lambda: scrape(server)["store_up",] == 0)
    finally:
        supervisor.resume()
    until(lambda: bo.post("/actions", key="once", **waiting).is_success)
    assert ada.view(at=receipt["version"])["hash"] == receipt["hash"]
    assert [event["type"] for event in bo.events()].count("ActionTaken") == 1


def send_raw(server, request):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(request.encode())
        assert b" 400 " in connection.recv(100)


def test_the_log_is_json_and_no_secret_reaches_it_even_when_requests_fail(server, mailbox):
    guest, ada = server.person(), with_login(server.person(), mailbox)
    ok(ada.post("/password-resets", {"login": ada.login}))
    reset = last_part(mailbox.link(ada.email, "password"))
    resume = last_part(ok(guest.get("/me"))["resume_link"])
    made = ok(ada.post("/matches", {"game": "gem-bids", "seats": ["me", "open"]}))
    joining = f"/matches/{made['id']}/join?invite={made['invite']}"
    assert server.http.get(joining).is_success
    with Hook() as hook:
        hook.status = 500
        signing = ok(ada.send("PATCH", "/me", {"webhook": f"{hook.url}/hush"}))["webhook_secret"]
        ok(guest.post(f"/matches/{made['id']}/join", {"invite": made["invite"]}))
        until(lambda: "A webhook to" in server.log.read_text())
    for line in (f"GET {joining}", f"GET /?t={ada.token} x y", '{"password":"hunter2"}'):
        send_raw(server, f"{line}\r\n\r\n")
    # Keys of the wrong type make these routes fail.
    for person in (ada, guest):
        server.parts.store.redis.set(f"ts:player:{{{person.id}}}:profile", "?")
    failed = [server.http.get(f"/reset/{reset}"), server.http.get(f"/resume/{resume}"), ada.get("/me")]
    assert {each.status_code for each in failed} == {503}

    log = server.log.read_text()
    secrets = [ada.token, guest.token, made["invite"], signing, "hush", "hunter2", "correct horse", ada.email]
    secrets += [part for link in (reset, resume) for part in link.split(".") if len(part) > 8]
    assert [secret for secret in secrets if secret in log] == []
    records = [json.loads(line) for line in log.splitlines()]
    assert all(each.keys() >= {"time", "level", "logger", "process", "message"} for each in records)
    assert "WRONGTYPE" in log
    assert sum(each["message"].startswith("Invalid request") for each in records) == 3
    assert ("GET", "/reset/<link>", 503) in [
        (e.get("method"), e.get("route"), e.get("status")) for e in records
    ]

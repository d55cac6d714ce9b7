import base64
import json
import socket
from random import Random

import pytest

from tests.api.test_accounts import last_part, with_login
from tests.support.http import ok, until
from tests.support.receivers import Hook
from tests.support.server import Server, turnstream
from turnstream.logs import without_secrets


@pytest.mark.parametrize(
    ("line", "logged"),
    [
        ("at redis://me:hunter2@db:6379/0", "at redis://[hidden]@db:6379/0"),
        ("at smtps://me:hunter@2@mail", "at smtps://[hidden]@mail"),
        ("unix:///r.sock?password=hunter2&db=1", "unix:///r.sock?password=[hidden]&db=1"),
        (
            "headers (url=https://chat.example/hook/T1/x9): bad",
            "headers (url=https://chat.example/[hidden]): bad",
        ),
        ("'Authorization': 'bearer abc'", "'Authorization': 'bearer [hidden]'"),
        ("GET /join?invite=abc&seat=1", "GET /join?invite=[hidden]&seat=1"),
    ],
)
def test_a_secret_is_hidden_by_where_it_stands(line, logged):
    assert without_secrets(line) == logged


def test_a_secret_is_hidden_by_its_shape_wherever_it_stands():
    rng = Random(1)
    for _ in range(3000):
        noise = rng.randbytes(32)
        token, invite = base64.urlsafe_b64encode(noise)[:43], base64.b32encode(noise).lower()[:24]
        for secret in (token.decode(), invite.decode(), noise.hex()[:24], noise.hex()):
            assert without_secrets(f"KeyError('{secret}')") == "KeyError('[hidden]')"


def test_ids_and_the_names_in_a_traceback_stay_readable():
    line = (
        "Match abcdefgh234567 of 0123456789abcdef: x86_64-linux-gnu-library/api.py, in "
        "_disconnect_raise_connect: "
        "TURNSTREAM_PRIVATE_WEBHOOKS RequestEntityTooLargeError, at http://127.0.0.1:8000"
    )
    assert without_secrets(line) == line


def send_raw(server, request):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(request.encode())
        assert b" 400 " in connection.recv(100)


def test_the_log_is_json_and_no_secret_reaches_it_even_when_requests_fail(tmp_path, mailbox):
    options = ["--smtp-url", mailbox.url, "--private-webhooks", "on", "--log-requests", "on"]
    with Server(tmp_path, *options, TURNSTREAM_LOG_FORMAT="json") as server, Hook() as hook:
        hook.status = 500
        guest, ada = server.person(), with_login(server.person(), mailbox)
        ok(ada.post("/password-resets", {"login": ada.login}))
        reset, resume = (
            last_part(mailbox.link(ada.email, "password")),
            last_part(ok(guest.get("/me"))["resume_link"]),
        )
        signing = ok(ada.send("PATCH", "/me", {"webhook": f"{hook.url}/hush"}))["webhook_secret"]
        made = ok(ada.post("/matches", {"game": "gem-bids", "seats": ["me", "open"]}))
        joining = f"/matches/{made['id']}/join?invite={made['invite']}"
        assert server.http.get(joining).is_success
        ok(guest.post(f"/matches/{made['id']}/join", {"invite": made["invite"]}))
        until(lambda: "A webhook to" in server.log.read_text())
        for line in (f"GET {joining}", f"GET /?t={ada.token} x y", '{"password":"hunter2"}'):
            send_raw(server, f"{line}\r\n\r\n")
        # Damaged records make these routes fail, and Flask logs the path of a route that fails.
        for person in (ada, guest):
            server.parts.engine.store.redis.hset(f"ts:player:{{{person.id}}}:profile", "mail_notices", "?")
        failed = [server.http.get(f"/reset/{reset}"), server.http.get(f"/resume/{resume}"), ada.get("/me")]
        assert {each.status_code for each in failed} == {500}
    log = server.log.read_text()
    for secret in (
        ada.token,
        guest.token,
        made["invite"],
        signing,
        "hush",
        "hunter2",
        "correct horse",
        ada.email,
    ):
        assert secret not in log
    assert not any(part in log for link in (reset, resume) for part in link.split(".") if len(part) > 8)
    records = [json.loads(line) for line in log.splitlines()]
    assert all(each.keys() >= {"time", "level", "logger", "process", "message"} for each in records)
    assert sum("ValidationError" in each.get("traceback", "") for each in records) >= 3
    assert sum(each["message"].startswith("Invalid request") for each in records) == 3
    assert ("GET", "/reset/<link>", 500) in [
        (e.get("method"), e.get("route"), e.get("status")) for e in records
    ]


def test_by_default_no_request_is_logged(server):
    server.person()
    log = server.log.read_text()
    assert log.startswith("Turnstream is ready.")
    assert "/api/v1/players" not in log


def test_what_stops_a_server_from_starting_is_a_record_too(server):
    done = turnstream("serve", "--port", 0, "--data-dir", server.folder, "--log-format", "json")
    record = json.loads(done.stderr)
    assert (done.returncode, record["level"], "is in use" in record["message"]) == (1, "CRITICAL", True)

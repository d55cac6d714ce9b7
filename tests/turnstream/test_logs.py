import base64
import json
from random import Random

import pytest

from tests.support.server import turnstream
from turnstream.logs import _Json, _Text, without_secrets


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


def test_the_path_of_a_route_that_crashes_is_logged_without_its_link(parts, monkeypatch, caplog):
    client, token = parts.app().test_client(), parts.commands.players.create("Ada")[1]
    me = client.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).json
    link = me["resume_link"].rpartition("/")[2]
    monkeypatch.setattr("events.people.accounts.Accounts.find", lambda *_: {}[link])
    assert client.get(f"/resume/{link}").status_code == 500
    (record,) = (each for each in caplog.records if each.exc_info)
    as_json = _Json().format(record)
    assert "KeyError" in json.loads(as_json)["traceback"]
    logged = as_json + _Text().format(record)
    assert [part for part in link.split(".") if len(part) > 8 and part in logged] == []


def test_by_default_no_request_is_logged(server):
    server.person()
    log = server.log.read_text()
    assert "Turnstream is ready." in log
    assert "/api/v1/players" not in log


def test_what_stops_a_server_from_starting_is_a_record_too(server):
    done = turnstream("serve", "--port", 0, "--data-dir", server.folder, "--log-format", "json")
    record = json.loads(done.stderr)
    assert (done.returncode, record["level"], "is in use" in record["message"]) == (1, "CRITICAL", True)

"""With Redis past its `maxmemory`, all that reads goes on, and nothing that writes is acknowledged."""

import re
from dataclasses import replace

import pytest

from tests.api.test_access import ROUTES
from tests.events.store.test_backup import irreplaceable
from tests.support.store import StoredMatch
from workers.rebuild import rebuild


@pytest.fixture
def full(parts):
    """A client with a token and a cookie, the ids for its paths, and nothing cached."""
    redis = parts.store.redis
    running = StoredMatch.start(parts, options={"rounds": 99}).play(60)
    assert running.record.version > 200, "It must be long enough to earn a snapshot"
    finished, ada = StoredMatch.start(parts).play(99), running.people[0]
    rebuild(parts.store, parts.loader, parts.projections)
    parts.store.delete_under("ts:cache:")
    fresh = type(parts).wire(replace(parts.settings, rate_limits=False))
    client, token = fresh.app().test_client(), parts.commands.tokens.new_token(ada, "")
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    with client.session_transaction() as session:
        session["token"] = token
    redis.config_set("maxmemory", 1)
    yield client, running, finished
    redis.config_set("maxmemory", 0)
    fresh.subscriber.close()


def test_every_page_and_query_is_answered(full, monkeypatch):
    # Drawing charts is slow, and uses no Redis.
    monkeypatch.setattr("projections.render.chart_renderer.ChartRenderer.svg", lambda *_: None)
    client, running, finished = full
    ids = {"game_id": "gem-bids", "player_id": running.people[0]}
    answered = set()
    for rule in client.application.url_map.iter_rules():
        if "GET" in rule.methods and rule.arguments <= {"match_id", *ids}:
            for match in (running, finished)[: 1 + ("match_id" in rule.arguments)]:
                path = re.sub(r"<(\w+)>", lambda name: ids.get(name[1], match.id), rule.rule)  # noqa: B023
                with client.get(path) as response:
                    # A review that is not made yet must be asked for, which is a write.
                    needs_room = path.endswith("/review") and match is finished
                    assert response.status_code < 500 or (needs_room and "store is full" in response.text), (
                        path
                    )
                    answered |= {rule.rule} if response.status_code == 200 else set()
    assert answered >= {
        "/",
        "/readyz",
        "/metrics",
        "/matches/<match_id>",
        "/api/v1/matches/<match_id>/export",
    }
    with client.get(f"/api/v1/matches/{running.id}/stream?seat=0") as stream:
        assert any(b"id: 1\n" in chunk for chunk in stream.response)


def test_no_command_is_acknowledged_or_half_done_and_each_works_once_there_is_room(full):
    client, running, _ = full
    redis, match = running.parts.store.redis, f"/matches/{running.id}"
    prompt = client.get(f"/api/v1{match}?seat=0").json["prompt"]
    bodies = {route.replace("/matches/{match_id}", match): case.body for route, case in ROUTES.items()}
    bodies[f"POST {match}/actions"] = {
        "seat": 0,
        "prompt": prompt["id"],
        "action": prompt["actions"][0]["action"],
    }
    bodies["PATCH /me"] = {"name": "Eve"}
    bodies["PUT /me/login"] = {"login": "ada", "password": "correct horse"}
    commands = [
        "POST /players",
        "PATCH /me",
        "PUT /me/login",
        "POST /me/tokens",
        "POST /matches",
        "POST /groups",
    ]
    commands += [f"PUT {match}/{part}" for part in ("seen", "notes")]
    commands += [f"POST {match}/{part}" for part in ("chat", "actions", "pause")]

    def send(command):
        method, path = command.split()
        return client.open(f"/api/v1{path}", method=method, json=bodies[command])

    before = irreplaceable(redis)
    for response in map(send, commands):
        assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
        assert "store is full" in response.json["detail"]
    assert irreplaceable(redis) == before
    redis.config_set("maxmemory", 0)
    assert [command for command in commands if send(command).status_code >= 300] == []

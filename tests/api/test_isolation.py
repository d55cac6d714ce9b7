"""One part's trouble, or one address's appetite, stays its own."""

import multiprocessing
import shutil
import socket
from dataclasses import replace
from itertools import islice

import httpx
import pytest

from events.people.presence import Presence
from events.store import keys
from tests.api.test_accounts import site_of
from tests.api.test_metrics import REQUESTS, scrape
from tests.support.addresses import FromOwnAddress
from tests.support.http import PATIENCE, Person, Seat, ok, play_out, refusal, until
from tests.support.inside import Device, Inside
from tests.support.server import Server
from tests.support.store import roll_all
from tests.support.streams import watching
from turnstream.launcher.who_plays import WhoPlays
from turnstream.wiring import Parts


def test_a_frozen_queue_is_given_up_on_after_one_try(parts):
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        wired = Parts.wire(replace(parts.settings, queue_url=f"redis://127.0.0.1:{frozen.getsockname()[1]}"))
        assert wired.queues.redis.get_connection_kwargs()["socket_timeout"] < 1
        ada, _ = (site := site_of(wired)).match()
        roll_all(parts, ada.match)
        assert ada.act()
        assert [scrape(site).get((name,)) for name in ("store_up", "queue_up", "rate_limits_shared")] == [
            1,
            0,
            0,
        ]


@pytest.mark.parametrize("path", ["/api/v1/matches/{}/stream?seat=0", "/matches/{}/live"])
def test_an_idle_stream_asks_nothing_of_redis_and_still_ends_with_its_token(parts, monkeypatch, path):
    monkeypatch.setattr("api.streams.gateway.HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr("api.streams.gateway._QUIET_HEARTBEATS", 10_000)
    site, redis = Inside(parts), parts.store.redis
    ada, _ = site.match()
    with site.parts.subscriber.watch("warm") as subscription:
        subscription.wait(PATIENCE)
    with Device(site.app, ada.person.token).get(path.format(ada.match)) as stream:
        chunks = (line for chunk in stream.response for line in chunk.splitlines() if line)
        next(chunk for chunk in chunks if chunk.startswith(b": still"))
        before = redis.info("stats")["total_commands_processed"]
        assert set(islice(chunks, 10)) == {b": still here"}
        assert redis.info("stats")["total_commands_processed"] == before + 1
        ok(ada.person.send("DELETE", "/sessions/current"))
        assert set(chunks) <= {b": still here"}


def test_streams_count_while_their_process_is_alive(parts):
    process, redis = Presence(parts.store), parts.store.redis
    with watching(process, "ada", "match"):
        assert parts.presence.is_watching("ada", "match")
        redis.delete(*redis.keys(keys.WEB_PROCESS.pattern))
        assert parts.presence.streams_of("ada") == 0
        for _ in range(2):
            process.renew()
        assert parts.presence.streams_of("ada") == 1
    assert parts.presence.streams_of("ada") == 0


def test_every_web_process_knows_who_has_played_in_any():
    playing = WhoPlays()
    for _ in range(2):
        playing.note("ada")
    assert (playing.other_than("ada"), playing.other_than("bo")) == (False, True)
    (other := multiprocessing.get_context("fork").Process(target=playing.note, args=["bo"])).start()
    other.join()
    assert playing.other_than("ada")


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("isolation")) as running:
        yield running


def test_a_deleted_metrics_folder_drops_no_request_and_counting_goes_on(own):
    ada, _ = own.match()
    folder = next(
        file.path
        for each in own.children(" api ")
        for file in each.open_files()
        if "turnstream-metrics" in file.path
    )
    with own.http.stream("GET", f"/api/v1/matches/{ada.match}/stream"):
        shutil.rmtree(folder.rpartition("/")[0])
        assert ada.act()
        assert own.http.get("/never-asked-before").status_code == 404
        until(lambda: scrape(own)["open_streams",] == 1)
    ada.view()
    assert scrape(own)[REQUESTS, "GET", "/api/v1/matches/<match_id>", "200"] >= 1


def test_the_costliest_address_is_served_at_low_priority_while_others_play(own):
    transport = FromOwnAddress()
    for _ in range(200):
        transport.use_next_address()
    heavy = Person(
        httpx.Client(base_url=own.url, transport=transport, timeout=PATIENCE, trust_env=False), "Heavy"
    )
    other, match = (
        own.person(),
        Seat(heavy, ok(heavy.post("/matches", {"game": "high-frontier", "seats": ["me", "me"]}))["id"]),
    )
    heavy.http.cookies[own.app.config["SESSION_COOKIE_NAME"]] = (
        own.app.session_interface.get_signing_serializer(own.app).dumps({"token": heavy.token})
    )

    def compute():
        ok(other.send("PATCH", "/me", {"name": "Bo"}))
        for _ in range(10):
            assert heavy.http.get(f"/matches/{match.match}").status_code == 200
        return [each for each in own.children("--low-priority-on") if each.nice() == 19]

    [second] = until(compute, 120)
    second.suspend()
    try:
        with pytest.raises(httpx.ReadTimeout):
            until(lambda: heavy.http.get(f"/matches/{match.match}", timeout=1) and False)
        ok(other.get("/me"))
    finally:
        second.resume()
    made = ok(heavy.post("/matches", {"game": "gem-bids", "seats": ["me", "me"]}))
    seats = [Seat(heavy, made["id"], seat) for seat in (0, 1)]
    assert seats[0].stream(up_to=3)
    assert play_out(seats)["result"]
    assert refusal(heavy.post("/matches", {"game": "x" * 70_000})) == (413, "too_large")
    second.kill()
    until(lambda: heavy.get("/me").status_code == 200)

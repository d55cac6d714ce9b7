from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from openapi_spec_validator import validate

from tests.support.http import Seat, ok, play_out, refusal, until

EXPLORER = "black-hole-explorer"


def at_once(calls):
    gate = Barrier(len(calls))
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: (gate.wait(), call())[1], calls))


def test_games_are_listed_with_a_schema_of_their_options(server):
    game = next(game for game in ok(server.nobody.get("/games"))["games"] if game["id"] == EXPLORER)
    assert (game["name"], game["min_players"], game["max_players"]) == ("Black Hole Explorer", 1, 6)
    assert game["options"]["properties"]["round_limit"]["default"] == 200


def test_the_openapi_document_is_valid_and_has_a_page(server):
    document = ok(server.http.get("/openapi.json"))
    validate(document)
    actions = document["paths"]["/api/v1/matches/{match_id}/actions"]["post"]
    assert set(actions["responses"]) == {"200", "default"}
    assert "/matches/{match_id}/actions" in server.http.get("/api").text


def test_a_match_starts_when_it_is_full(server):
    host, guest, late = server.person("Ada"), server.person("Bo"), server.person("Cy")
    response = host.post("/matches", {"game": EXPLORER, "seats": ["open", "me"]})
    made = response.json()
    assert (response.status_code, set(made)) == (201, {"id", "version", "hash", "invite"})
    view = server.spectator(made["id"]).view()
    assert (view["status"], view["invite"], view["you"]) == ("open", None, [])
    path, invite = f"/matches/{made['id']}/join", {"invite": made["invite"]}
    assert refusal(guest.post(path, {"invite": "wrong é"})) == (403, "bad_invite")
    assert ok(guest.post(path, invite))["seat"] == ok(guest.post(path, invite))["seat"] == 0
    assert refusal(late.post(path, invite)) == (409, "match_full")
    view = Seat(host, made["id"], 1).settled()
    assert (view["status"], view["you"], view["waiting"]) == (
        "playing",
        [1],
        {"on": "seats", "seats": [0, 1]},
    )
    assert [seat["name"] for seat in view["seats"]] == ["Bo", "Ada"]


def test_a_private_match_is_unknown_to_strangers(server):
    ada, _ = server.match(visibility="private")
    stranger = Seat(server.person(), ada.match)
    for path in ("", "/events", "/stream", "/export", "/undo"):
        assert refusal(stranger.get(path)) == (404, "not_found")
    assert refusal(stranger.person.post(f"/matches/{ada.match}/join", {"invite": "x"})) == (404, "not_found")
    for page in ("", "/replay", "/audit", "/fork", "/join", "/live"):
        assert server.http.get(f"/matches/{ada.match}{page}").status_code == 404


def test_twenty_copies_of_one_command_append_it_once(server):
    ada, _ = server.match(EXPLORER)
    prompt = ada.settled()["prompt"]
    body = {"prompt": prompt["id"], "action": prompt["actions"][0]["action"]}
    answers = at_once([lambda: ok(ada.post("/actions", key="once", **body))] * 20)
    assert all(answer == answers[0] for answer in answers)
    assert [event["type"] for event in ada.events()].count("ActionTaken") == 1
    assert refusal(ada.post("/actions", key="once", **body | {"prompt": "x"})) == (
        422,
        "idempotency_mismatch",
    )


def test_twenty_copies_with_no_key_append_it_once_too(server):
    ada, _ = server.match(EXPLORER)
    prompt = ada.settled()["prompt"]
    body = {"prompt": prompt["id"], "action": prompt["actions"][0]["action"]}
    statuses = at_once([lambda: ada.post("/actions", **body).status_code] * 20)
    assert sorted(statuses) == [200] + [409] * 19


def test_copies_of_a_new_match_make_one_and_keys_belong_to_their_player(server):
    ada, bo, body = server.person(), server.person(), {"game": EXPLORER, "seats": ["me", "open"]}
    made = at_once([lambda: ok(ada.post("/matches", body, key="k"))] * 10)
    assert all(each == made[0] for each in made)
    assert ok(bo.post("/matches", body, key="k"))["id"] != made[0]["id"]


def test_players_building_ships_at_the_same_instant_all_succeed(server):
    seats = server.match(EXPLORER, players=6)
    prompts = [seat.settled()["prompt"] for seat in seats]

    def building(seat, prompt):
        return lambda: seat.post("/actions", prompt=prompt["id"], action=prompt["actions"][0]["action"])

    assert [each.status_code for each in at_once(list(map(building, seats, prompts)))] == [200] * 6
    assert len(seats[0].settled()["waiting"]["seats"]) == 1


def test_events_are_paged_with_no_gap(server):
    ada, bo = server.match()
    view = play_out([ada, bo])
    first, rest = ok(ada.get("/events", limit=7)), ok(ada.get("/events", after=7))
    events = first["events"] + rest["events"]
    assert (first["next"], rest["next"]) == (7, None)
    assert [event["seq"] for event in events] == list(range(1, view["version"] + 1))
    assert events[-1]["hash"] == view["hash"]
    assert events[1]["text"] == "Ada takes a seat."


def test_the_stream_resumes_with_no_gap_and_carries_on_live(server):
    ada, bo = server.match()
    version = ada.settled()["version"]
    with ThreadPoolExecutor(1) as pool:
        streamed = pool.submit(ada.stream, version + 2, **{"Last-Event-ID": "3"})
        bo.act()
        assert streamed.result() == ada.events()[3:]


def test_the_stream_can_send_the_view_and_ends_with_the_match(server):
    ada, _ = server.match()
    last = ok(ada.post("/resign"))["version"]
    assert 'event: view\ndata: {"id":' in ada.get("/stream", view="true").text
    assert ada.get("/stream", after=last).status_code == 204


def test_a_view_can_wait_for_a_newer_version(server):
    ada, bo = server.match()
    version = ada.settled()["version"]
    assert ada.view(after=version, wait=0.05)["version"] == version
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ada.view, after=version, wait=30)
        assert bo.act()["version"] == waiting.result()["version"]


def test_resigning_ends_a_match_of_two(server):
    ada, bo = server.match()
    prompt = bo.settled()["prompt"]
    ok(ada.post("/resign"))
    assert bo.view()["result"] == {
        "winners": [1],
        "reason": "resignation",
        "scores": [0, 0],
        "places": [2, 1],
    }
    assert refusal(bo.post("/actions", prompt=prompt["id"], action={})) == (409, "match_finished")


def test_bots_of_every_kind_play_a_match_by_themselves(server):
    seats = ["bot:random", "bot:standard", "bot:strong"]
    host = server.person()
    made = ok(host.post("/matches", {"game": "gem-bids", "seats": seats, "options": {"rounds": 1}}))
    view = server.spectator(made["id"]).when(lambda view: view["status"] == "finished")
    assert [seat["bot"] for seat in view["seats"]] == ["random", "standard", "strong"]
    assert until(lambda: ok(host.get("/me/matches", shelf="finished"))["matches"])[0]["id"] == made["id"]

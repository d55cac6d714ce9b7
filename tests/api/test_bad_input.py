import json

import pytest

from tests.support.http import Seat, ok, refusal

EXPLORER = "black-hole-explorer"


@pytest.fixture(scope="module")
def seats(server):
    return server.match(EXPLORER)


@pytest.fixture
def ada(seats):
    """A seat whose match must not move."""
    version = seats[0].settled()["version"]
    yield seats[0]
    assert seats[0].view()["version"] == version


def build(ada, **changes):
    prompt = ada.view()["prompt"]
    return {"seat": 0, "prompt": prompt["id"], "action": prompt["actions"][0]["action"]} | changes


def post(ada, content):
    return ada.person.post(f"/matches/{ada.match}/actions", content=content)


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b'{"seat": 0', 400, "cannot be read as JSON"),
        (b"\xff\xfe", 400, "cannot be read as JSON"),
        (b'{"seat": NaN}', 400, "cannot be read as JSON"),
        (b'{"prompt": "\\ud800"}', 400, "cannot be read as JSON"),
        (b"[" * 30_000 + b"]" * 30_000, 400, "nested more than 16"),
        (b'"' + b'\\"' * 30_000, 400, "cannot be read as JSON"),
        (b'"' + b"x" * 70_000 + b'"', 413, "64 KB"),
        ([b"{}", b" " * 70_000], 413, "64 KB"),
        (b"[]", 422, "must be a JSON object"),
        (b"", 422, "`seat`: Missing"),
    ],
    ids=range(10),
)
def test_a_body_that_cannot_be_read_is_refused_with_the_cause(ada, content, status, cause):
    response = post(ada, iter(content) if isinstance(content, list) else content)
    assert refusal(response)[0] == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("changes", "expected", "cause"),
    [
        ({"seat": "0"}, (422, "invalid_request"), "`seat`"),
        ({"seat": False}, (422, "invalid_request"), "`seat`"),
        ({"seat": 0.5}, (422, "invalid_request"), "`seat`"),
        ({"seat": 10**30}, (422, "invalid_request"), "`seat`"),
        ({"action": "build"}, (422, "invalid_request"), "`action`"),
        ({"colour": "red"}, (422, "invalid_request"), "`colour`: Unknown field"),
        ({"seat": 1, "prompt": "old"}, (403, "not_your_seat"), "Seat 1"),
        ({"seat": 9}, (403, "not_your_seat"), "Seat 9"),
        ({"prompt": "old", "action": {}}, (409, "stale_prompt"), "no longer open"),
        ({"action": {}}, (422, "illegal_action"), "needs a `type`"),
        ({"action": {"type": ["move"]}}, (422, "illegal_action"), "needs a `type`"),
        ({"action": {"type": "build_ship", "probes": "1"}}, (422, "illegal_action"), "probes"),
    ],
)
def test_a_wrong_command_is_refused_with_the_cause(ada, changes, expected, cause):
    response = post(ada, json.dumps(build(ada, **changes)))
    assert refusal(response) == expected
    assert cause in response.json()["detail"]


def test_an_illegal_move_is_told_the_rule(ada):
    body = build(ada)
    body["action"]["engines"] = 0
    response = post(ada, json.dumps(body))
    assert refusal(response) == (422, "illegal_action")
    assert "engine" in response.json()["detail"]


def test_a_long_ship_name_is_refused(ada):
    body = build(ada)
    body["action"]["name"] = "x" * 41
    assert "at most 40 characters" in post(ada, json.dumps(body)).json()["detail"]


def test_the_token_is_checked_before_the_shape(server, ada):
    path = f"/matches/{ada.match}/actions"
    assert refusal(server.nobody.post(path, content=b"{")) == (401, "unauthorized")
    assert refusal(server.nobody.post(path, headers={"Authorization": "Bearer no"})) == (401, "unauthorized")
    assert refusal(Seat(server.nobody, ada.match, 0).get()) == (401, "unauthorized")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"game": "chess"}, "no game 'chess'"),
        ({"seats": ["me"] * 7}, "1 to 6 players"),
        ({"seats": ["you"]}, "`seats.0`"),
        ({"options": {"round_limit": 0}}, "round_limit"),
        ({"options": {"speed": 1}}, "speed"),
        ({"undo": "maybe"}, "`undo`"),
    ],
)
def test_a_wrong_new_match_is_refused_with_the_cause(ada, changes, cause):
    response = ada.person.post("/matches", {"game": EXPLORER, "seats": ["me"]} | changes)
    assert refusal(response) == (422, "invalid_request")
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("name", ["", " \n", "\x00", "x" * 41, 7, None])
def test_a_wrong_name_is_refused(server, name):
    assert refusal(server.nobody.post("/players", {"name": name})) == (422, "invalid_request")


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("", {"at": 0}),
        ("", {"at": 10**6}),
        ("", {"wait": "nan"}),
        ("/events", {"limit": 1001}),
        ("/events", {"after": "x"}),
    ],
)
def test_a_wrong_query_is_refused(ada, path, query):
    assert refusal(ada.get(path, **query)) == (422, "invalid_request")


def test_unknown_things_are_problems_too(server):
    assert (
        refusal(server.nobody.get("/matches/{0}*"))
        == refusal(server.nobody.get("/nothing"))
        == (404, "not_found")
    )
    assert refusal(server.nobody.send("DELETE", "/games")) == (405, "method_not_allowed")


def test_markup_and_marks_in_names_stay_text(server):
    player = server.person("<b>{seat:0}\n</b>")
    made = ok(player.post("/matches", {"game": EXPLORER, "seats": ["me"]}))
    seat = Seat(player, made["id"], 0)
    seat.act(seat.settled()["prompt"]["actions"][0]["action"] | {"name": '<script>"\\'})
    assert json.dumps('<script>"\\') in json.dumps(seat.view()["board"])
    assert seat.events()[1]["text"] == "<b>{seat:0} </b> takes a seat."
    for page in ("", "/audit", f"/replay?at={seat.view()['version']}"):
        html = server.http.get(f"/matches/{seat.match}{page}").text
        assert "&lt;script&gt;" in html
        assert "<script>" not in html
        assert "<b>{seat" not in html


def test_a_form_needs_its_csrf_token_and_the_api_takes_no_cookie_for_a_command(server, ada):
    app = server.app
    cookie = app.session_interface.get_signing_serializer(app).dumps({"token": ada.person.token})
    headers = {"Cookie": f"{app.config['SESSION_COOKIE_NAME']}={cookie}"}
    assert server.nobody.send("GET", f"/matches/{ada.match}?seat=0", headers=headers).status_code == 200
    form = server.http.post(f"/matches/{ada.match}/resign", data={"seat": 0}, headers=headers)
    command = server.nobody.post(f"/matches/{ada.match}/resign", {"seat": 0}, headers=headers)
    assert (refusal(form), refusal(command)) == ((403, "csrf"), (401, "unauthorized"))

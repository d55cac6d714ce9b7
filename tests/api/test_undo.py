from events.store import keys
from tests.support.http import Seat, ok, play_out, refusal


def test_a_free_rewind_is_done_at_once_and_a_doubled_click_rewinds_once(server):
    ada, _ = server.match()
    before = ada.settled()
    ada.act()
    first, second = ada.post("/rewinds", to=before["version"]), ada.post("/rewinds", to=before["version"])
    assert (first.status_code, first.json()) == (second.status_code, second.json())
    assert (first.status_code, ada.view()["board"]) == (200, before["board"])
    assert [(event["type"], event["undone"]) for event in ada.events()[-3:]] == [
        ("ActionTaken", True),
        ("BidMade", True),
        ("Rewound", False),
    ]
    old = before["prompt"]
    assert (
        refusal(ada.post("/actions", prompt=old["id"], action=old["actions"][0]["action"]))[1]
        == "stale_prompt"
    )


def test_a_proposal_is_voted_on(server):
    ada, bo = server.match()
    before = ada.settled()
    bo.act()
    proposed = ada.post("/rewinds", to=before["version"])
    proposal = proposed.json()["proposal"]
    assert (proposed.status_code, ada.post("/rewinds", to=before["version"]).json()) == (202, proposed.json())
    assert (
        bo.view()["proposal"] | {"id": proposal, "by": 0, "to": before["version"], "waiting": [1]}
        == bo.view()["proposal"]
    )
    ok(ada.post(f"/rewinds/{proposal}/votes", approve=True))
    assert ada.view()["board"] != before["board"]
    assert refusal(bo.post(f"/rewinds/{proposal}/votes", approve="no")) == (422, "invalid_request")
    ok(bo.post(f"/rewinds/{proposal}/votes", approve=True))
    assert ada.view()["board"] == before["board"]
    assert refusal(bo.post(f"/rewinds/{proposal}/votes", approve=True)) == (409, "stale_proposal")


def test_a_wrong_rewind_is_refused_with_the_cause(server):
    ada, _ = server.match()
    version = ada.act()["version"]
    for to, cause in [
        (version + 1, "in the future"),
        (version - 1, "no decision"),
        (5, "no decision"),
        (0, "no decision"),
    ]:
        response = ada.post("/rewinds", to=to)
        assert refusal(response) == (422, "invalid_request")
        assert cause in response.json()["detail"]
    assert refusal(ada.post("/rewinds", to=version - 2, version=version - 2)) == (409, "stale_version")
    assert [event["seq"] for event in ada.events() if event["decision"]] == [version - 2, version]


def test_undo_can_be_switched_off(server):
    ada, _ = server.match(undo="none")
    assert refusal(ada.post("/retractions", of=ada.act()["version"])) == (403, "undo_forbidden")


def test_undo_is_a_retraction_while_others_are_playing_too(server):
    ada, bo = server.match()
    of = ada.act()["version"]
    bo.act()
    assert ok(ada.get("/undo"))["undo"] == {"kind": "retraction", "seat": 0, "version": of, "voters": []}
    prompt = bo.view()["prompt"]
    ok(ada.post("/retractions", of=of))
    assert bo.view()["prompt"] == prompt
    assert ada.view()["board"]["players"][0]["bid"] is None


def test_a_past_view_is_the_view_as_it_was(server):
    ada, bo = server.match()
    views = [ada.settled()]
    for seat in (ada, bo, ada, bo, ada):
        seat.act()
        views.append(ada.settled())
    play_out([ada, bo])
    assert [ada.view(at=view["version"]) for view in views] == views
    assert [(view["version"], view["hash"]) for view in (ada.view(at=seq) for seq in range(1, 9))] == [
        (event["seq"], event["hash"]) for event in ada.events()[:8]
    ]


def test_a_fork_stands_on_its_own(server):
    ada, bo = server.match("black-hole-explorer")
    ada.act(ada.settled()["prompt"]["actions"][0]["action"] | {"name": "Wanderer"})
    parent, stranger = ada.view(), server.person("Cy")
    path, body = f"/matches/{ada.match}/forks", {"at": parent["version"], "seats": ["me", "me"]}
    assert refusal(stranger.post(path, body | {"seats": ["me"]})) == (422, "invalid_request")
    assert refusal(stranger.post(path, body | {"seats": ["same", "me"]})) == (403, "forbidden")
    fork = Seat(stranger, ok(stranger.post(path, body))["id"], 1)
    store = server.parts.store
    store.redis.delete(store.match_key(bo.match, keys.LOG))
    assert fork.view()["parent"] == {"id": ada.match, "version": parent["version"], "hash": parent["hash"]}
    assert "Wanderer" in str(fork.view()["board"])
    assert any(event["inherited"] for event in fork.events())
    assert fork.act()["version"] > parent["version"]


def test_a_repeat_of_a_rewind_that_had_nothing_to_do_still_does_nothing(server):
    ada, _ = server.match()
    here = ada.settled()["version"]
    first, moved = ok(ada.post("/rewinds", key="k", to=here)), ada.act()["version"]
    assert (ok(ada.post("/rewinds", key="k", to=here)), ada.view()["version"]) == (first, moved)

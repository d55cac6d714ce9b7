import json

from tests.support.http import ok, play_out, refusal


def types_and_data(events):
    return [(event["type"], event["data"]) for event in events]


def test_a_rival_and_a_spectator_get_every_seq_and_no_secret(server):
    ada, bo = server.match()
    dealt, version = ada.settled()["version"], ada.act()["version"]
    for outsider in (bo, server.spectator(ada.match)):
        for at in (None, dealt, version):
            hidden = outsider.view(at=at)["board"]["players"][0]
            assert (hidden["hand"], hidden["bid"]) == (None, None)
        exported = [json.loads(line) for line in outsider.export().splitlines()]
        assert (exported[0]["seed"], exported[0]["complete"]) == (None, False)
        for events in (outsider.events(), outsider.stream(version), exported[1:]):
            assert [event["seq"] for event in events] == list(range(1, version + 1))
            assert types_and_data(events[5:8]) == [("Hidden", {})] * 3
            assert types_and_data(events[-2:]) == [("ActionHidden", {"seat": 0}), ("BidHidden", {"seat": 0})]
    assert ada.events()[-1]["type"] == "BidMade"


def test_no_page_shows_a_secret_or_the_seed(server):
    ada, _ = server.match()
    version = ada.act()["version"]
    seed = server.parts.loader.load(ada.match).match.seed.hex()
    for page in ("", "/audit", f"/replay?at={version}", f"/replay?at={version}&open=1"):
        html = server.http.get(f"/matches/{ada.match}{page}").text
        assert "Ada bids a card." in html
        assert not [secret for secret in (seed, "is dealt", "chooses:", "Drawn for") if secret in html]


def test_a_proposal_says_what_was_seen_without_showing_it(server):
    ada, bo = server.match()
    for seat in (ada, ada, bo, bo):
        resting = seat.act()["version"]
    ada.act({"type": "peek"})
    assert ada.post("/rewinds", to=resting).status_code == 202
    proposal = bo.view()["proposal"]
    assert proposal["takes_back"] == ["Ada makes a choice."]
    assert proposal["seen"] == ["Ada was shown something that had been hidden."]


def test_at_the_end_everything_is_open_but_the_past_is_as_it_was_seen(server):
    ada, bo = server.match()
    dealt, watcher = ada.settled()["version"], server.spectator(ada.match)
    assert refusal(ada.person.post(f"/matches/{ada.match}/forks", {"at": dealt, "seats": ["me", "me"]})) == (
        409,
        "has_secrets",
    )
    play_out([ada, bo])
    assert "Hidden" not in {event["type"] for event in watcher.events()}
    assert watcher.view()["board"]["players"][0]["hand"]
    assert watcher.view(at=dealt)["board"]["players"][0]["hand"] is None
    assert ok(ada.person.post(f"/matches/{ada.match}/forks", {"at": dealt, "seats": ["me", "me"]}))["id"]

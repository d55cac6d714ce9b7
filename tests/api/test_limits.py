"""The stated limits. Those of a body are in test_bad_input.py, and those of rates in test_accounts.py."""

from contextlib import ExitStack, suppress

import pytest

from api.limits import Limiter
from domain.contract.refusal import TooMany
from domain.match import record
from events.exports.format import read_export
from events.exports.verify import verify
from events.log.due import DUE_KINDS
from events.store import clock, keys
from tests.api.test_accounts import site_of
from tests.support.http import ok, refusal
from tests.support.store import StoredMatch, another_process, roll_all
from tests.support.streams import watching


@pytest.mark.parametrize(
    ("method", "path", "field", "most"),
    [
        ("POST", "/players", "name", 40),
        ("PATCH", "/me", "name", 40),
        ("POST", "/me/tokens", "label", 40),
        ("POST", "/matches/{}/chat", "text", 500),
        ("PUT", "/matches/{}/notes", "text", 5000),
        ("POST", "/matches/{}/join", "entropy", 256),
    ],
)
def test_text_is_taken_up_to_its_limit_and_refused_past_it(parts, method, path, field, most):
    ada, _ = site_of(parts).match(visibility="public")

    def send(length):
        return ada.person.send(method, path.format(ada.match), {field: "é" * length})

    ok(send(most))
    assert refusal(send(most + 1)) == (422, "invalid_request")
    assert str(most) in send(most + 1).json()["detail"]


def test_json_may_be_nested_16_deep_and_64_kb_long(parts):
    nobody = site_of(parts).nobody

    def nested(depth):
        return nobody.post("/players", content=b'{"name":' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}")

    def long(size):
        return nobody.post("/players", content=b'{"name": "Ada"}'.ljust(size))

    assert [nested(16).status_code, nested(17).status_code] == [422, 400]
    assert [long(65536).status_code, long(65537).status_code] == [201, 413]


def due_now(parts):
    return {kind for kind in DUE_KINDS if parts.due.matches(kind, clock.now() + 10**9)}


@pytest.mark.parametrize("ending", ["resign", "abandon"])
def test_a_match_at_its_limit_can_be_read_and_ended_and_nothing_else(parts, monkeypatch, ending):
    site = site_of(parts)
    ada, bo = site.match(clock={"seconds": 60})
    roll_all(parts, ada.match)
    before = ada.view()["version"]
    monkeypatch.setattr(record, "MAX_EVENTS", before + 1)
    version = ada.act()["version"]
    refused = [
        bo.send(),
        ada.post("/rewinds", to=before),
        ada.post("/retractions", of=version),
        ada.post("/handovers"),
        ada.person.post(f"/matches/{ada.match}/pause", {"on": True}),
    ]
    assert {refusal(each) for each in refused} == {(409, "match_too_long")}
    assert f"at most {before + 1} events" in refused[0].json()["detail"]
    assert (len(bo.events()), due_now(parts)) == (version, set())
    assert "as long as a match can be" in site.http.get(f"/matches/{ada.match}").text
    ok(bo.post("/resign") if ending == "resign" else ada.person.post(f"/matches/{ada.match}/abandon"))
    assert verify(read_export(ada.export())).local.match.record.status == "finished"


def test_at_the_limit_no_dice_and_no_bot_are_due(parts, monkeypatch):
    rolling = StoredMatch.start(parts)
    monkeypatch.setattr(record, "MAX_EVENTS", rolling.record.version + 1)
    assert (rolling.roll().record.waits.on, rolling.record.chances, due_now(parts)) == ("chance", 1, set())
    monkeypatch.undo()
    thinking = StoredMatch.start(parts, players=1, bots=["bot:random"]).roll()
    assert due_now(parts) == {"bot"}
    monkeypatch.setattr(record, "MAX_EVENTS", thinking.record.version + 1)
    thinking.act(0)
    assert (thinking.record.bots_asked(), due_now(parts)) == ([1], set())


class Streams(ExitStack):
    """Streams that stay open, on one web process."""

    def __init__(self, parts, match, rate_limits=True):
        super().__init__()
        self._path = f"/api/v1/matches/{match}/stream"
        self._client = another_process(parts, rate_limits=rate_limits).app().test_client()

    def open(self, person=None, address="192.0.2.1"):
        headers = person.headers if person else {}
        opened = self._client.get(self._path, headers=headers, environ_base={"REMOTE_ADDR": address})
        return self.enter_context(opened)

    def statuses(self, count, *caller):
        return {self.open(*caller).status_code for _ in range(count)}


def test_a_player_may_have_100_streams_and_visitors_at_one_address_400(parts):
    ada, bo = site_of(parts).match()
    with Streams(parts, ada.match) as streams:
        first = streams.open(ada.person)
        assert streams.statuses(99, ada.person) == streams.statuses(400) == {200}
        for caller, cause in [(ada.person, "A player may have 100"), (None, "one address may have 400")]:
            refused = streams.open(caller)
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "15")
            assert cause in refused.json["detail"]
        assert streams.open(bo.person).status_code == streams.open(address="192.0.2.2").status_code == 200
        first.close()
        assert streams.open(ada.person).status_code == 200


def test_a_players_streams_are_counted_over_all_web_processes_unless_limits_are_off(parts):
    ada, _ = site_of(parts).match()
    with ExitStack() as elsewhere:
        for _ in range(100):
            elsewhere.enter_context(watching(parts.presence, ada.person.id, ada.match))
        with Streams(parts, ada.match) as on, Streams(parts, ada.match, rate_limits=False) as off:
            assert (on.statuses(1, ada.person), off.statuses(101, ada.person)) == ({429}, {200})


def test_commands_reach_redis_in_batches_and_each_process_lets_in_at_most_25_too_many(parts):
    limiters, taken = [Limiter(parts.store.redis), Limiter(parts.store.redis)], 0
    for _ in range(25):
        limiters[0].count_in_batches("commands", "ada")
    assert parts.store.redis.keys(keys.RATE_LIMITS("*")) == []
    for number in range(1200):
        with suppress(TooMany):
            limiters[number % 2].count_in_batches("commands", "bo")
            taken += 1
    assert 900 - 2 * 25 <= taken <= 900 + 2 * 25
    for limiter in limiters:
        with pytest.raises(TooMany, match="the limit is 900/minute"):
            limiter.count_in_batches("commands", "bo")

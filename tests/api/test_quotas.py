"""What one player, or one address, may keep in Redis, and the reserve that is left when Redis is full."""

import httpx
import pytest

from api.limits import LIMITS
from events.people.usage import BYTES_AN_EVENT, BYTES_ONCE_ARCHIVED, BYTES_WHILE_RUNNING, network_of
from events.store import keys
from tests.archive.helpers import archive, restarted
from tests.support.http import Seat, Site, ok, refusal
from tests.support.store import StoredMatch, roll_all
from tests.workers.test_housekeeping import project
from workers.rebuild import rebuild

OVER = (429, "quota_exceeded")
FULL = (503, "store_unavailable")
MATCH = {"game": "gem-bids", "seats": ["me", "me"]}


def site_at(parts, address="192.0.2.1"):
    transport = httpx.WSGITransport(parts.app(), remote_addr=address)
    return Site(httpx.Client(transport=transport, base_url="http://inside"))


def running(parts, person):
    seat = Seat(person, ok(person.post("/matches", MATCH))["id"], 0)
    roll_all(parts, seat.match)
    project(parts)
    return seat


def used(parts, player):
    return parts.quotas.usage.of([player])[player]


def test_each_pays_for_their_own_commands_and_the_host_for_the_rest_once(parts, tmp_path):
    match = StoredMatch.start(parts).play(4)
    ada, bo = match.people
    project(parts)
    rebuild(parts.store, parts.loader, parts.projections)
    of_bo = sum(len(commit.events) for _, commit in match.loaded.since(1) if commit.by == bo)
    assert used(parts, bo) == of_bo * BYTES_AN_EVENT > 0
    assert used(parts, ada) == (match.record.version - of_bo) * BYTES_AN_EVENT + BYTES_WHILE_RUNNING
    match.play(99)
    project(parts)
    assert used(parts, ada) + used(parts, bo) == match.record.version * BYTES_AN_EVENT
    parts.store.archive.place.use(str(tmp_path), has_data_folder=False)
    archive(parts)
    fresh = restarted(parts)
    rebuild(fresh.store, fresh.loader, fresh.projections)
    assert parts.quotas.usage.at_least(0) == dict.fromkeys(match.people, BYTES_ONCE_ARCHIVED)


def test_past_a_quota_nothing_new_is_made_but_play_goes_on_and_ending_a_match_makes_room(parts):
    site = site_at(restarted(parts, player_quota=BYTES_WHILE_RUNNING))
    ada = site.person()
    ended = running(parts, ada)
    ok(ada.post(f"/matches/{ended.match}/abandon", {}))
    project(parts)
    seat, table = running(parts, ada), {"game": "gem-bids", "seats": ["open", "open"]}
    tries = {
        "/matches": MATCH,
        f"/matches/{ended.match}/forks": {"at": ended.view()["version"], "seats": ["me", "me"]},
        f"/matches/{ended.match}/rematch": {},
        "/groups": table | {"tables": 2},
        "/tournaments": {"game": "gem-bids", "format": "swiss"},
        f"/matches/{seat.match}/chat": {"text": "Hello"},
        "/me/tokens": {"label": "More"},
    }
    assert {path: refusal(ada.post(path, body)) for path, body in tries.items()} == dict.fromkeys(tries, OVER)
    assert refusal(ada.send("PUT", f"/matches/{seat.match}/notes", {"text": "Mine"})) == OVER
    assert seat.act()
    ok(site.person("Bo").post("/matches", MATCH))
    ok(ada.post(f"/matches/{seat.match}/abandon", {}))
    project(parts)
    ok(ada.post("/matches", MATCH))


def test_far_past_it_only_ending_is_left_and_a_repeat_still_gets_its_answer(parts):
    ada = site_at(parts).person()
    made = ok(ada.post("/matches", MATCH, "key"))
    seat = running(parts, ada)
    ada.http = site_at(restarted(parts, player_quota=BYTES_WHILE_RUNNING)).http
    assert refusal(seat.send()) == OVER
    assert ok(ada.post("/matches", MATCH, "key")) == made
    ok(seat.post("/resign"))


def test_bots_alone_wait_far_past_their_hosts_quota_and_end_with_the_account(parts):
    ada = site_at(parts).person()
    match = StoredMatch(
        parts, ok(ada.post("/matches", MATCH | {"seats": ["bot:random"] * 2}))["id"], []
    ).roll()
    project(parts)
    before, moved = match.record.version, []
    for quota in (1000, None):
        restarted(parts, player_quota=quota).worker_services().bot_turns.move(match.id)
        moved.append(match.record.version > before)
    assert moved == [False, True]
    ok(ada.post("/me/deletion", {}))
    assert match.record.status == "finished"


def test_new_accounts_share_their_addresss_quota(parts):
    limited = restarted(parts, address_quota=2 * BYTES_WHILE_RUNNING)
    here, elsewhere = site_at(limited, "2001:db8::1"), site_at(limited, "2001:db8:0:1::1")
    *two, third = here.person(), site_at(limited, "2001:db8::2").person(), here.person()
    for person in two:
        running(parts, person)
    refused = third.post("/matches", MATCH)
    assert (refusal(refused), "at your address" in refused.text) == (OVER, True)
    assert refusal(here.nobody.post("/players", {"name": "Di"})) == OVER
    ok(elsewhere.person().post("/matches", MATCH))
    assert network_of("::ffff:192.0.2.1") == "192.0.2.1"


def test_a_tournaments_tables_are_charged_to_its_organiser(parts):
    site = site_at(parts)
    host, *others = (site.person() for _ in range(4))
    made = ok(host.post("/tournaments", {"game": "gem-bids", "format": "swiss"}))
    for person in (host, *others):
        ok(person.post(f"/tournaments/{made['id']}/join", {"invite": made["invite"]}))
    ok(host.post(f"/tournaments/{made['id']}/start", {}))
    project(parts)
    assert used(parts, host.id) > 2 * BYTES_WHILE_RUNNING > 10 * used(parts, others[0].id)


def test_commands_that_do_nothing_cannot_pile_up_receipts(parts, monkeypatch):
    monkeypatch.setattr("events.log.append._SPARE_RECEIPTS", 0)
    seat = running(parts, site_at(parts).person())
    for number in range(30):
        ok(seat.person.post(f"/matches/{seat.match}/pause", {"on": False}, f"key {number}"))
    assert parts.store.redis.hlen(parts.log.receipts_key(seat.match)) == seat.view()["version"] < 30


def test_reads_without_a_token_are_limited_by_address(parts, monkeypatch):
    monkeypatch.setitem(LIMITS, "reads without a token", "3/minute")
    site = site_at(parts)
    ada, wrong = site.person(), {"Authorization": "Bearer made-up"}
    statuses = [
        site.http.get("/api/v1/games", headers=headers).status_code for headers in ({}, wrong, {}, wrong)
    ]
    assert statuses == [200, 401, 200, 429]
    assert refusal(site.nobody.get("/games")) == (429, "rate_limited")
    assert {ada.get("/games").status_code, site.http.get("/readyz").status_code} == {200}
    ok(site_at(parts, "192.0.2.2").nobody.get("/games"))


@pytest.fixture
def fill(parts):
    def to(share):
        redis = parts.store.redis
        redis.config_set("maxmemory", int(redis.info("memory")["used_memory"] / share))
        parts.store.room.look()

    yield to
    parts.store.redis.config_set("maxmemory", 0)


def test_as_redis_fills_new_things_stop_first_then_moves_and_the_lists_go_on(parts, fill):
    # So that what a request adds is small beside it.
    parts.store.redis.setrange("ballast", 50_000_000, "x")
    site = site_at(parts)
    seat = running(parts, ada := site.person())
    fill(0.85)
    assert (
        refusal(ada.post("/matches", MATCH)) == refusal(site.nobody.post("/players", {"name": "Bo"})) == FULL
    )
    assert seat.act()
    fill(0.95)
    assert refusal(Seat(ada, seat.match, 1).send()) == FULL
    ok(ada.post(f"/matches/{seat.match}/abandon", {}))
    project(parts)
    assert [each["status"] for each in ok(ada.get("/me/matches"))["matches"]] == ["finished"]
    assert rebuild(parts.store, parts.loader, parts.projections) == (1, 0)


def test_past_rediss_own_limit_people_can_still_end_and_delete(parts, fill):
    site = site_at(parts)
    (ada, bo), (cy, _), teacher = site.match(), site.match(), site.person()
    group = ok(teacher.post("/groups", {"game": "gem-bids", "seats": ["open", "open"], "tables": 1}))
    project(parts)
    fill(2)
    ok(ada.post("/resign"))
    ok(teacher.post(f"/groups/{group['id']}/end", {}))
    ok(teacher.post(f"/groups/{group['id']}/deletion", {}))
    ok(cy.person.post("/me/deletion", {}))
    assert bo.view()["status"] == site.spectator(cy.match).view()["status"] == "finished"
    assert not parts.store.redis.exists(keys.PROFILE(cy.person.id))

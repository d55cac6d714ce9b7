import pytest
from freezegun import freeze_time
from prometheus_client.parser import text_string_to_metric_families

from events.store import keys
from tests.support.http import ok, until
from tests.support.store import StoredMatch
from workers.backlog import failed_matches
from workers.rebuild import rebuild


class Fragile:
    """Notes the commits that it is handed, but fails on those of one match from a version on."""

    name = "fragile"

    def __init__(self, match, version=0):
        self.failing, self.version, self.taken = match.id, version, []

    def handle(self, stored, generation):
        if stored.record.id == self.failing and stored.commit.version > self.version:
            raise ValueError("Not this one")
        self.taken.append((stored.record.id, stored.commit.version))

    def versions(self, match):
        return [version for match_id, version in self.taken if match_id == match.id]


def versions(match):
    return [entry.version for entry in match.entries()]


def gauges(text, projection):
    """The failed matches, and the lag."""
    found = {
        sample.name.removeprefix("turnstream_projection_"): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.labels.get("projection") == projection
    }
    return found["failed_matches"], found["lag_seconds"]


@pytest.mark.parametrize("prompted_by", ["the retry", "the next move"])
def test_a_failed_match_gets_each_commit_once_and_in_order_when_mended(parts, prompted_by):
    match = StoredMatch.start(parts).roll()
    fragile, taken = Fragile(match, match.record.version), versions(match)
    projector = parts.projector(fragile)
    for _ in range(2):
        match.play(2)
        projector.catch_up()
        projector.retry_failed()
    assert (fragile.versions(match), failed_matches(parts.store, fragile)) == (taken, 1)
    fragile.failing, restarted = None, parts.projector(fragile)
    if prompted_by == "the retry":
        restarted.retry_failed()
    else:
        match.play(1)
        restarted.catch_up()
    assert (fragile.versions(match), failed_matches(parts.store, fragile)) == (versions(match), 0)


def test_other_matches_and_projections_go_on(parts):
    failing, other = StoredMatch.start(parts).play(2), StoredMatch.start(parts).play(2)
    fragile = Fragile(failing)
    parts.projector(fragile, parts.queries.match_list).catch_up()
    assert fragile.versions(other) == versions(other)
    assert parts.queries.match_list.of_player(failing.people[0])[0].version == failing.record.version


def test_metrics_count_a_failed_match_and_its_age_until_it_succeeds(parts, monkeypatch):
    def measured():
        return gauges(parts.app().test_client().get("/metrics").text, "list")

    with freeze_time() as time:
        match, projector = StoredMatch.start(parts), parts.projector()
        with monkeypatch.context() as patch:
            patch.setattr(parts.queries.match_list, "handle", Fragile(match).handle)
            projector.catch_up()
            time.tick(30)
            projector.retry_failed()
            assert measured() == (1, 30)
        projector.retry_failed()
        assert measured() == (0, 0)


def test_a_match_that_fails_in_a_rebuild_is_tried_again_afterwards(parts):
    match = StoredMatch.start(parts).play(2)
    fragile = Fragile(match)
    assert rebuild(parts.store, parts.loader, [fragile]) == (1, 1)
    assert failed_matches(parts.store, fragile) == 1
    fragile.failing = None
    parts.projector(fragile).retry_failed()
    assert (fragile.versions(match), failed_matches(parts.store, fragile)) == (versions(match), 0)


def test_a_server_goes_past_a_damaged_key_and_tries_its_match_again_unasked(own_server):
    server, redis = own_server, own_server.parts.store.redis

    def listed(seat, shelf):
        return ok(seat.person.get("/me/matches", shelf=shelf))["matches"]

    ada, _ = server.match()
    redis.set(damaged := keys.PLAYER_MATCHES("", ada.person.id, "finished"), "not a sorted set")
    ok(ada.post("/resign"))
    other, _ = server.match()
    until(lambda: listed(other, None))
    until(lambda: gauges(server.http.get("/metrics").text, "list")[0] == 1)
    redis.delete(damaged)
    until(lambda: listed(ada, "finished"))
    until(lambda: gauges(server.http.get("/metrics").text, "list") == (0, 0))

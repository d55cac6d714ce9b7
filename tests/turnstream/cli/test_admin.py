"""The operator's tools, each on a Redis that is past its limit."""

import re

import pytest

from events.store import keys
from tests.api.test_quotas import MATCH, site_at
from tests.archive.helpers import finished, in_redis, restarted
from tests.support.http import ok, refusal
from tests.support.inside import Inside
from tests.support.outside_redis import refused, run
from tests.workers.test_housekeeping import project
from turnstream.launcher.memory import default_memory_limit, limit_lifted
from turnstream.settings import Settings
from turnstream.wiring import Parts
from workers.rebuild import rebuild


@pytest.fixture
def do(parts, monkeypatch):
    monkeypatch.setattr("events.people.bans._FRESH_SECONDS", 0)
    monkeypatch.setenv("TURNSTREAM_REDIS_URL", parts.settings.redis_url)

    def on_a_full_redis(*words):
        project(parts)
        parts.store.redis.config_set("maxmemory", 1)
        try:
            done = run(*words)
        finally:
            parts.store.redis.config_set("maxmemory", 0)
        assert done.exit_code == 0, done.output
        return done.stdout

    return on_a_full_redis


def test_usage_names_the_largest_first_and_their_matches(parts, do):
    small, large = site_at(parts).person("Small"), site_at(parts, "192.0.2.2").person("Large")
    made = [ok(person.post("/matches", MATCH))["id"] for person in (small, large, large)]
    shown = do("admin", "usage")
    assert re.search(
        rf"3 matches.*{large.id} +0\.2 +(@\w+) +Large.*{small.id} +0\.1 .*Address.*?\n\1 +0\.2",
        shown,
        re.DOTALL,
    )
    assert [each in do("admin", "usage", large.id) for each in made] == [False, True, True]
    assert "No player has" in refused("admin", "usage", "nobody")


def test_a_banned_player_can_only_read_and_leave(parts, do):
    ada, bo = site_at(parts).match()
    do("admin", "ban", ada.person.id, "--reason", "Spam")
    assert "banned already" in refused("admin", "ban", ada.person.id)
    assert refusal(ada.person.post("/matches", MATCH)) == (403, "banned")
    assert ada.view()
    assert ok(bo.person.post("/matches", MATCH))
    do("admin", "unban", ada.person.id)
    ok(ada.person.post("/matches", MATCH))
    do("admin", "ban", ada.person.id)
    ok(ada.person.post("/me/deletion", {}))
    acts = re.findall(rf"Z +\S+@\S+ +(\w+) +{ada.person.id} *(\w*)", do("admin", "record"))
    assert acts == [("ban", "Spam"), ("unban", ""), ("ban", "")]


def test_a_banned_address_can_neither_sign_up_nor_play(parts, do):
    here, elsewhere = site_at(parts), site_at(parts, "192.0.2.2")
    ada = here.person()
    do("admin", "ban", "192.0.2.1")
    assert (
        refusal(here.nobody.post("/players", {"name": "Bo"}))
        == refusal(ada.post("/matches", MATCH))
        == (403, "banned")
    )
    ok(elsewhere.person().post("/matches", MATCH))
    assert "192.0.2.1" not in do("admin", "record")
    assert "is not a player's id" in refused("admin", "ban", "@0123456789ab")


def test_a_removed_match_leaves_redis_the_archive_the_lists_and_the_figures(parts, do, tmp_path):
    site = Inside(parts)
    (archived, rival), (kept, _), (running, _) = finished(site), finished(site), site.match()
    fork = ok(
        rival.person.post(
            f"/matches/{archived.match}/forks", {"at": rival.view()["version"], "seats": ["me", "me"]}
        )
    )
    assert "Archived 3 matches" in do("archive", "--archive-url", tmp_path)
    assert "Nothing was removed" in refused("admin", "remove-match", kept.match, "mistyped")
    do("admin", "remove-match", archived.match, "--hosted-by", running.person.id)
    fresh = Inside(restarted(parts))
    assert [
        fresh.spectator(each).get().status_code
        for each in (archived.match, running.match, kept.match, fork["id"])
    ] == [404, 404, 200, 200]
    assert (
        in_redis(parts, archived.match)
        == in_redis(parts, running.match)
        == set(tmp_path.rglob(f"{archived.match}*"))
        == set()
    )
    assert ok(running.person.get("/me/matches"))["matches"] == []
    assert refusal(running.post("/resign")) == (404, "not_found")
    fresh.parts.rebuild_if_asked()
    assert {each.player for each in parts.queries.ratings.standings("gem-bids")} >= {kept.person.id}
    assert not parts.queries.results.has_any(archived.person.id)
    assert do("admin", "record").count("remove-match") == 2


def test_a_name_and_texts_can_be_removed(parts, do):
    ada, bo = Inside(parts).match()
    ok(ada.person.post(f"/matches/{ada.match}/chat", {"text": "Rude"}))

    def said():
        return [
            (each["name"], each["text"]) for each in ok(bo.person.get(f"/matches/{ada.match}/chat"))["lines"]
        ]

    do("admin", "remove-name", ada.person.id)
    assert said() == [("Guest", "Rude")]
    do("admin", "remove-name", ada.person.id, "--texts")
    assert said() == [("Guest", None)]
    assert parts.store.redis.exists(keys.ERASED_ON_DISK())


def test_a_removed_match_takes_its_chat_and_notes_with_it(parts, do):
    ada, _ = site_at(parts).match()
    ok(ada.person.post(f"/matches/{ada.match}/chat", {"text": "Rude"}))
    ok(ada.person.send("PUT", f"/matches/{ada.match}/notes", {"text": "🎲" * 5000}))
    do("admin", "remove-match", ada.match)
    assert not parts.store.redis.exists(keys.TEXTS(ada.person.id), keys.NOTES(ada.person.id))
    assert parts.quotas.usage.of([ada.person.id])[ada.person.id] < 2000


def test_a_restore_carries_out_later_bans_and_removals_again(parts, do, tmp_path):
    (ada, bo), (kept, _) = finished(site := Inside(parts)), finished(site)
    do("archive", "--archive-url", tmp_path / "archive")
    do("backup", tmp_path / "earlier")
    for act in (
        ["remove-match", ada.match],
        ["remove-name", ada.person.id],
        ["ban", "192.0.2.1"],
        ["ban", bo.person.id],
        ["unban", bo.person.id],
    ):
        do("admin", *act)
    do("backup", tmp_path / "later")
    url, later = f"{parts.settings.redis_url}?db=1", ["--revocations-from", tmp_path / "later"]
    assert (
        run(
            "restore", tmp_path / "earlier", "--redis-url", url, "--archive-url", tmp_path / "new", *later
        ).exit_code
        == 0
    )
    restored = Parts.wire(Settings(redis_url=url))
    assert (
        list(restored.log.match_ids())
        == [each.name.partition(".")[0] for each in tmp_path.glob("new/*/*/*.gz")]
        == [kept.match]
    )
    assert restored.queries.players.named(ada.person.id).is_unnamed
    assert restored.store.redis.smembers(keys.BANS()) == parts.store.redis.smembers(keys.BANS()) != set()


def test_a_reset_link_is_on_record_but_not_the_link(parts, do):
    ada = site_at(parts).person()
    ok(ada.send("PUT", "/me/login", {"login": "ada", "password": "correct horse"}))
    link = do("admin", "reset-link", "ada").strip().rpartition("/")[2]
    assert re.search(f"reset-link +{ada.id}", shown := do("admin", "record"))
    assert link not in shown


def test_a_full_private_redis_is_given_room_for_a_rebuild(parts):
    finished(Inside(parts))
    redis = parts.store.redis
    redis.config_set("maxmemory", 1000)
    try:
        with limit_lifted(redis, is_private=True):
            assert rebuild(parts.store, parts.loader, parts.projections) == (1, 0)
        assert redis.info("memory")["maxmemory"] == 1000
    finally:
        redis.config_set("maxmemory", 0)


def test_the_private_redis_gets_half_of_the_machine_or_of_its_container(server, tmp_path, monkeypatch):
    assert server.parts.store.redis.info("memory")["maxmemory"] == default_memory_limit() > 2**27
    (tmp_path / "limited").write_text("1000\n")
    (tmp_path / "unlimited").write_text("max\n")
    monkeypatch.setattr("turnstream.launcher.memory._CONTAINER_LIMITS", list(tmp_path.iterdir()))
    assert default_memory_limit() == 500

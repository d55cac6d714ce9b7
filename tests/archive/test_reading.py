"""An archived match answers as it did, and can still take chat and a rematch."""

import gzip
import re

import pytest

from events.exports.format import read_export
from events.exports.importing import add_readers, import_match
from events.exports.verify import verify
from events.log.writer import Command
from events.store import keys
from projections.analytics.tables.database import database_for
from projections.analytics.tables.exporting import export_tables
from projections.analytics.tables.folder import Folder
from tests.archive.helpers import archive, finished, in_redis, restarted
from tests.support.http import Person, Seat, ok, play_out, refusal
from tests.support.inside import Device, Inside
from tests.support.store import StoredMatch
from tests.toys.gem_bids import GemBids
from turnstream.simulation.recording import Recording
from workers.rebuild import rebuild


def at(site, seat):
    """The same seat, through another process."""
    person = Person(site.http)
    person.id, person.headers = seat.person.id, seat.person.headers
    return Seat(person, seat.match, seat.seat)


def answers(parts, ada):
    """Of every page and query that names no more than a match, its game or a player."""
    app, found = Inside(restarted(parts)).app, {}
    client, ids = Device(app, ada.person.token).client, {"game_id": "gem-bids", "player_id": ada.person.id}
    for rule in app.url_map.iter_rules():
        is_live = rule.rule.endswith(("/live", "/review"))
        is_about_matches = rule.arguments or rule.rule.endswith("/matches") or rule.rule == "/api/v1/feed"
        if (
            "GET" in rule.methods
            and rule.arguments <= {"match_id", *ids}
            and is_about_matches
            and not is_live
        ):
            path = re.sub(r"<(\w+)>", lambda name: ids.get(name[1], ada.match), rule.rule)
            with client.get(path + "?at=9" * rule.rule.endswith("/replay")) as response:
                text = re.sub(r'name="(csrf.token|nonce)" \w+="[^"]*"|/resume/[^"]*', "", response.text)
                found[path] = response.status_code, text
    return found


def test_every_page_and_query_is_as_before_also_after_a_rebuild(parts, site, monkeypatch):
    monkeypatch.setattr("projections.render.chart_renderer.ChartRenderer.svg", lambda *_: None)
    ada, _ = finished(site, options={"rounds": 30})
    assert ada.view()["version"] > 200, "It must be long enough to earn a snapshot"
    ok(ada.person.post(f"/matches/{ada.match}/chat", {"text": "Well played"}))
    ok(ada.person.post(f"/matches/{ada.match}/rematch", {}))
    site.project()
    answers(parts, ada)
    before = answers(parts, ada)
    assert sum(status == 200 and ada.match in path for path, (status, _) in before.items()) > 10
    assert archive(parts).matches == 1
    after = answers(parts, ada)
    fresh = restarted(parts)
    assert rebuild(fresh.store, fresh.loader, fresh.projections) == (2, 0)
    rebuilt = answers(parts, ada)
    assert [path for path in before if not before[path] == after[path] == rebuilt[path]] == []
    assert in_redis(parts, ada.match) == {keys.RECEIPTS}


def test_only_matches_that_ended_long_enough_ago_leave(parts, folder, days):
    old, running = StoredMatch.start(parts).play(99), StoredMatch.start(parts).play(2)
    days.quietly(1000)
    new = StoredMatch.start(parts).play(99)
    assert parts.housekeeper.archive(older_than=500).matches == 1
    assert [keys.LOG in in_redis(parts, each.id) for each in (old, running, new)] == [False, True, True]


def test_chat_goes_on_from_its_archived_lines(parts, site, folder):
    ada, bo = finished(site)

    def say(seat, text, key=None):
        return ok(seat.person.post(f"/matches/{ada.match}/chat", {"text": text}, key))["number"]

    def lines(**query):
        return [each["text"] for each in ok(ada.person.get(f"/matches/{ada.match}/chat", **query))["lines"]]

    say(ada, "one", "first")
    archive(parts)
    assert [say(bo, "two"), say(ada, "one", "first"), say(ada, "three")] == [2, 1, 3]
    assert (lines(), lines(after=1, limit=1)) == (["one", "two", "three"], ["two"])
    assert archive(parts).matches == 1
    assert (lines(), in_redis(parts, ada.match)) == (["one", "two", "three"], {keys.RECEIPTS})
    assert len(list(folder.rglob("*.gz"))) == 1


def test_it_can_be_forked_and_has_one_rematch_at_a_time(parts, site):
    ada, bo = finished(site)
    first = ok(ada.person.post(f"/matches/{ada.match}/rematch", {}))["match"]
    ok(ada.person.post(f"/matches/{first}/abandon", {}))
    assert archive(parts).matches == 2
    ada, bo = (at(Inside(restarted(parts)), each) for each in (ada, bo))
    second, joined = (
        ok(each.person.post(f"/matches/{ada.match}/rematch", {}))["match"] for each in (ada, bo)
    )
    assert first != second == joined
    archive(parts)
    assert restarted(parts).queries.matches.rematch_of(ada.match) == second
    fork = ok(
        ada.person.post(f"/matches/{ada.match}/forks", {"at": ada.view()["version"], "seats": ["me", "me"]})
    )
    assert Seat(ada.person, fork["id"], 0).view()["parent"]["id"] == ada.match


def test_a_repeat_gets_its_first_answer_or_is_refused_and_never_writes(parts, site, monkeypatch):
    monkeypatch.setattr("events.log.archiving.RECEIPTS_KEPT", 1)
    person, terms = site.person(), {"game": "gem-bids", "seats": ["me", "me"]}
    made = ok(person.post("/matches", terms, "make"))
    seat = Seat(person, made["id"], 0)
    StoredMatch(parts, seat.match, []).roll()
    prompt = seat.view()["prompt"]
    move = {"prompt": prompt["id"], "action": prompt["actions"][0]["action"]}
    ok(seat.post("/actions", "move", **move))
    ended = ok(person.post(f"/matches/{seat.match}/abandon", {}, "end"))
    archive(parts)
    seat = at(Inside(restarted(parts)), seat)
    assert ok(seat.person.post("/matches", terms, "make")) == made
    assert ok(seat.person.post(f"/matches/{seat.match}/abandon", {}, "end")) == ended
    assert refusal(seat.post("/actions", "move", **move)) == (409, "match_finished")
    assert in_redis(parts, seat.match) == {keys.RECEIPTS}


def test_a_process_that_was_frozen_cannot_make_the_match_again(parts, folder):
    match = StoredMatch.start(parts).play(99)
    loaded, entries = match.loaded, match.entries()
    archive(parts)
    assert parts.writer.create(loaded.record, entries[:1], Command("late"), loaded.secrets) is None
    assert keys.LOG not in in_redis(parts, match.id)


def test_a_reader_that_is_halfway_when_the_match_leaves_misses_nothing(parts, folder):
    match = StoredMatch.start(parts).play(99)
    whole, log = match.entries(), parts.log
    readers = log.forwards(match.id, page=2), log.backwards(match.id, whole[-1].version, page=1)
    begun = [next(each) for each in readers]
    archive(parts)
    assert ([begun[0], *readers[0]], [begun[1], *readers[1]]) == (whole, whole[::-1])


def test_the_archive_holds_no_name_or_text_so_erasing_a_person_is_whole(parts, site, folder):
    ada, bo = finished(site)
    ok(ada.person.send("PATCH", "/me", {"name": "Adelheid"}))
    ok(ada.person.post(f"/matches/{ada.match}/chat", {"text": "my own words"}))
    archive(parts)
    stored = b"".join(gzip.decompress(each.read_bytes()) for each in folder.rglob("*.gz"))
    assert ada.person.id.encode() in stored
    assert not re.search(rb"Adelheid|my own words", stored)
    ok(ada.person.post("/me/deletion", {}))
    assert not re.search(
        "Adelheid|my own words",
        bo.get().text + bo.export().decode() + bo.person.get(f"/matches/{bo.match}/chat").text,
    )
    verify(read_export(bo.export()))


def test_an_imports_names_stay_in_redis_and_it_can_get_new_readers(parts, folder):
    played = Recording(GemBids, ["random"] * 2, visibility="private")
    played.play_out()
    export, match_id = read_export(played.export()), played.record.id
    assert import_match(parts.loader, parts.writer, parts.packs, export, verify(export))
    archive(parts)
    fresh = restarted(parts)
    assert not import_match(fresh.loader, fresh.writer, fresh.packs, export, verify(export))
    add_readers(fresh.log, match_id, ["reader"])
    assert fresh.loader.load(match_id).record.readers == ("reader",)
    assert in_redis(parts, match_id) == {keys.RECEIPTS, keys.SECRETS}


@pytest.mark.parametrize("afresh", [False, True])
def test_the_sql_tables_keep_it(parts, folder, tmp_path, afresh):
    StoredMatch.start(parts).play(99)
    first = export_tables(parts.log, parts.packs, tables := Folder(tmp_path / "tables"))
    archive(parts)
    again = export_tables(restarted(parts).log, parts.packs, tables, afresh=afresh)
    assert (again.failed, again.events) == (0, first.events * afresh)


def test_the_sql_tables_lose_a_match_that_the_operator_removes(parts, folder, tmp_path):
    removed, kept = (StoredMatch.start(parts).play(99) for _ in range(2))
    export_tables(parts.log, parts.packs, tables := Folder(tmp_path / "tables"))
    parts.operator("me").remove_match(removed.id, parts.queries.match_list.forget)
    export_tables(parts.log, parts.packs, tables)
    with database_for(tables, query := "SELECT DISTINCT match_id FROM events") as database:
        assert database.execute(query).fetchall() == [(kept.id,)]


def test_a_class_keeps_its_tables_and_results(parts, site):
    teacher, pupils = site.person("Teacher"), [site.person(), site.person()]
    made = ok(teacher.post("/groups", {"game": "gem-bids", "seats": ["open", "open"], "tables": 1}))
    placed = [ok(each.post(f"/groups/{made['id']}/join", {"invite": made["invite"]})) for each in pupils]
    StoredMatch(parts, placed[0]["match"], []).roll()
    play_out([Seat(person, each["match"], each["seat"]) for person, each in zip(pupils, placed, strict=True)])
    before = ok(teacher.get(f"/groups/{made['id']}"))
    assert archive(parts).matches == 1
    assert ok(at(Inside(restarted(parts)), Seat(teacher, "")).person.get(f"/groups/{made['id']}")) == before

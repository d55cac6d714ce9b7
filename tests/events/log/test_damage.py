"""A byte that changes in Redis's file is found by whoever reads it, and only its match is set aside."""

import hmac
import re
from hashlib import sha256
from random import Random

import pytest

from events.log import damage
from events.log.chain import GENESIS, link
from events.log.damage import Damaged
from events.log.streams import END_FIELDS, end_write
from events.log.writer import Command
from events.migrations import open_store
from events.people.outbox import Message
from events.people.players import token_id
from events.store import clock, keys
from projections.analytics.tables.exporting import export_tables
from projections.analytics.tables.folder import Folder
from projections.views.audit import audit_page
from projections.views.group_view import group_view
from projections.views.history import event_page, latest_moves
from tests.support.outside_redis import refused, run
from tests.support.store import StoredMatch, another_process
from workers.rebuild import rebuild

TIME = b'"time":1', b'"time":2'


def cold(match):
    return StoredMatch(another_process(match.parts), match.id, match.people)


def finished(parts):
    match = StoredMatch.start(parts, visibility="public").play(2)
    match.do("resign", 1)
    return match


def test_a_changed_winner_is_not_served_by_any_route_and_the_others_play_on(parts):
    match, other = finished(parts), StoredMatch.start(parts)
    match.change_stored(-1, b'"winners":[0]', b'"winners":[1]')
    client = another_process(parts).app().test_client()
    for path in ("", "/events", "/export", "/stream"):
        answer = client.get(f"/api/v1/matches/{match.id}{path}")
        assert (answer.status_code, answer.json["code"]) == (500, "match_damaged")
    for path in ("", "/audit"):
        page = client.get(f"/matches/{match.id}{path}", headers={"Accept": "text/html"})
        assert (page.status_code, "This match is set aside" in page.text) == (500, True)
    assert "turnstream_damaged_matches 1.0" in client.get("/metrics").text
    before = other.record.version
    assert cold(other).play(2).record.version > before


def test_any_changed_byte_of_a_log_or_its_seed_is_found(parts):
    match, rng, redis = finished(parts), Random(1), parts.store.redis
    log, secrets = (parts.store.match_key(match.id, key) for key in (keys.LOG, keys.SECRETS))
    stored, saved = redis.xrange(log), {key: redis.dump(key) for key in (log, secrets)}

    def changed(data):
        at = rng.randrange(len(data))
        return data[:at] + bytes([data[at] ^ rng.randrange(1, 256)]) + data[at + 1 :]

    for turn in range(60):
        index, field = rng.randrange(len(stored)), rng.choice([b"events", b"hashes"])
        if turn % 6:
            match.change_stored(index, stored[index][1][field], changed(stored[index][1][field]), field)
        else:
            redis.set(secrets, changed(redis.get(secrets)))
        with pytest.raises(Damaged):
            cold(match).view()
        for key, dumped in saved.items():
            redis.restore(key, 0, dumped, replace=True)
        redis.delete(keys.DAMAGED())
    assert cold(match).record.result.winners == (0,)


def test_an_entry_whose_checksum_alone_has_changed_is_checked_by_the_chain_and_served(parts):
    match = finished(parts)
    sound = match.entries()
    _, fields = parts.store.redis.xrange(parts.store.match_key(match.id, keys.LOG))[3]
    match.change_stored(3, fields[b"check"], b"0", b"check")
    assert cold(match).entries() == sound
    match.change_stored(3, *TIME)
    with pytest.raises(Damaged):
        cold(match).entries()


def test_the_audit_page_and_a_full_check_trust_no_checksum(parts, monkeypatch):
    monkeypatch.setattr("events.log.streams.checksum", lambda *_: b"agrees")
    monkeypatch.setattr("events.log.append.checksum", lambda *_: b"agrees")
    match = finished(parts)
    match.change_stored(3, *TIME)
    reading = cold(match).reading()
    for check in (lambda: audit_page(reading, 0), lambda: parts.log.check(match.id)):
        with pytest.raises(Damaged):
            check()


@pytest.mark.parametrize("length", [0, 32, 64, 65])
def test_the_salt_is_the_standard_hmac(length):
    seed = Random(length).randbytes(length)
    salted = sha256(hmac.digest(seed, b"salt:7", "sha256") + b"{}").digest()
    assert link(GENESIS, seed, 7, b"{}") == sha256(bytes(32) + salted).hexdigest()


def test_a_lost_entry_is_found(parts):
    match = finished(parts)
    parts.store.redis.xdel(parts.store.match_key(match.id, keys.LOG), f"{match.entries()[3].version}-0")
    with pytest.raises(Damaged):
        cold(match).view()


@pytest.mark.parametrize("lost", ["last command", "last command of format 1", "log", "rematches"])
def test_the_lost_end_of_a_log_is_found(parts, redis_url, tmp_path, lost):
    match, redis = finished(parts), parts.store.redis
    if lost == "rematches":
        parts.commands.rematches.join(match.people[0], match.id)
    key = parts.store.match_key(match.id, keys.REMATCHES if lost == "rematches" else keys.LOG)
    if lost in ("log", "rematches"):
        redis.delete(key)
    else:
        redis.xdel(key, f"{match.record.version}-0")
    if "format 1" in lost:
        redis.hdel(parts.log.receipts_key(match.id), END_FIELDS[keys.LOG])
        redis.hset(keys.STORE(), "format", 1)
        open_store(redis)
    if lost != "rematches":
        with pytest.raises(Damaged):
            cold(match).view()
    file = tmp_path / "backup"
    for *command, database in (["backup", file, 0], ["rebuild", 0], ["restore", file, 1]):
        redis.delete(keys.DAMAGED())
        assert f"set aside: {match.id}" in refused(*command, "--redis-url", f"{redis_url}?db={database}")


def test_a_changed_digit_in_the_note_of_a_logs_end_sets_nothing_aside(parts):
    match = finished(parts)
    parts.store.redis.execute_command(*end_write(parts.log.receipts_key(match.id), 999, match.loaded.hash))
    assert cold(match).record == match.record


def test_damage_behind_a_snapshot_is_found_by_each_reader_of_that_event(parts, tmp_path, monkeypatch):
    monkeypatch.setattr(damage, "_FRESH_SECONDS", 0)
    match = StoredMatch.start(parts, options={"rounds": 100}).play(70)
    seq = match.change_stored(8, *TIME)
    readers = [
        lambda each: event_page(each.reading(), seq - 1, 5),
        lambda each: latest_moves(each.reading(), 50, seq + 20),
        lambda each: each.reading().at(seq + 20),
        lambda each: each.export(),
    ]
    for read in readers:
        assert cold(match).view() == match.view()
        with pytest.raises(Damaged, match=f"event {seq} is"):
            read(cold(match))
        # A process that has it in memory stops too.
        with pytest.raises(Damaged):
            match.do("resign", 0)
        parts.store.redis.delete(keys.DAMAGED())
    client = another_process(parts).app().test_client()
    assert client.get(f"/api/v1/matches/{match.id}/export").status_code == 500
    parts.store.redis.delete(keys.DAMAGED())
    assert export_tables(another_process(parts).log, parts.packs, Folder(tmp_path)).failed == 1


def test_a_changed_byte_in_a_snapshot_changes_no_view(parts):
    match, redis = StoredMatch.start(parts, options={"rounds": 100}).play(70), parts.store.redis
    (key,) = redis.keys(keys.SNAPSHOTS.pattern)
    ((packed, version),) = redis.zrange(key, -1, -1, withscores=True)
    player = match.people[1].encode()
    assert player in packed
    redis.zrem(key, packed)
    redis.zadd(key, {packed.replace(player, b"0" * len(player)): version})
    assert cold(match).record == match.record


def test_a_changed_pack_is_not_played_with_and_a_new_match_mends_it(parts):
    match, redis = StoredMatch.start(parts, "celestian"), parts.store.redis
    key = keys.PACK(match.record.terms.content)
    redis.set(key, re.sub(rb"\d", b"9", redis.get(key), count=1))
    with pytest.raises(Damaged, match="content pack"):
        cold(match).view()
    fresh = another_process(parts)
    StoredMatch.start(fresh, "celestian")
    assert rebuild(fresh.store, fresh.loader, fresh.projections) == (2, 0)
    assert cold(match).view().version == match.entries()[-1].version


def test_a_rebuild_counts_none_of_a_damaged_match_and_takes_back_a_mended_one(parts):
    match, sound = finished(parts), finished(parts)

    def rebuilt():
        fresh = another_process(parts)
        counts = rebuild(fresh.store, fresh.loader, fresh.projections)
        return counts, [len(fresh.queries.match_list.of_player(each.people[0])) for each in (match, sound)]

    match.change_stored(-1, *TIME)
    assert rebuilt() == ((2, 1), [0, 1])
    match.change_stored(-1, *reversed(TIME))
    assert rebuilt() == ((2, 0), [1, 1])


def test_workers_leave_a_damaged_match_alone(parts):
    match, other = StoredMatch.start(parts), StoredMatch.start(parts)
    match.change_stored(0, *TIME)
    before = other.record.version
    another_process(parts).worker_services()._drain_due("chance")
    assert match.id not in parts.due.matches("chance", clock.now() + 10**6)
    assert other.record.version > before


def test_a_class_goes_on_without_its_damaged_table(parts):
    host, pupil = (parts.commands.players.create(name)[0].id for name in ("Host", "Pupil"))
    group = parts.commands.classes.create(Command.of(host), 2, "gem-bids", ["open", "open"])
    StoredMatch(parts, group.matches[0], []).change_stored(0, *TIME)
    fresh = another_process(parts)
    groups = fresh.queries.groups
    assert fresh.commands.classes.join(pupil, group.id, groups.invite(group)).match == group.matches[1]
    assert [table.number for table in group_view(fresh.queries.matches, groups, group).tables] == [2]


def test_a_damaged_match_keeps_nobody_from_deleting_their_account(parts):
    match = StoredMatch.start(parts)
    parts.projector().catch_up()
    token = parts.commands.tokens.new_token(match.people[0], "mine")
    match.change_stored(0, *TIME)
    client = another_process(parts).app().test_client()
    answer = client.post("/api/v1/me/deletion", json={}, headers={"Authorization": f"Bearer {token}"})
    assert (answer.status_code < 300, parts.queries.players.named(match.people[0])) == (True, None)


def spoil(redis, key):
    for field, value in redis.hgetall(key).items():
        redis.hset(key, field, b"\xe5" + value[1:])


def test_damage_to_what_a_player_wrote_stops_no_list_match_or_backup(parts, redis_url, tmp_path):
    match, redis = StoredMatch.start(parts, visibility="public").roll(), parts.store.redis
    ada, bo = match.people
    for player in match.people:
        parts.commands.chat.say(Command.of(player), match.record, "Hello")
    parts.projector().catch_up()
    for key in keys.OF_A_PLAYER:
        spoil(redis, key(ada))
    redis.lset(parts.store.match_key(match.id, keys.CHAT), 1, b"\xe5")
    redis.hset(keys.PROFILE(bo).encode().replace(b"{", b"{\xe5"), "name", "Bo")
    client = parts.app().test_client()
    for path in ("/", "/api/v1/matches?status=playing", f"/matches/{match.id}"):
        assert client.get(path).status_code == 200
    said = [(line.name, line.text) for line in parts.queries.chat.lines(match.record, bo, 0, 9)]
    assert said == [("\ufffdda", "\ufffdello"), (None, None)]
    assert run("backup", tmp_path / "backup", "--redis-url", redis_url).exit_code == 0
    assert run("restore", tmp_path / "backup", "--redis-url", f"{redis_url}?db=1").exit_code == 0


def test_a_damaged_account_can_still_be_changed_and_deleted(parts):
    commands, redis = parts.commands, parts.store.redis
    ada = commands.players.create("Ada")[0].id
    commands.chat.keep_notes(ada, "match", "A plan")
    spoil(redis, keys.NOTES(ada))
    commands.chat.keep_notes(ada, "match", "Another")
    spoil(redis, keys.TOKENS(ada))
    commands.tokens.revoke(ada, token_id(commands.tokens.new_token(ada, "new")))
    redis.hset(keys.PROFILE(ada), "login", b"\xe5da")
    commands.accounts.erase(ada)
    assert parts.queries.accounts.find(ada) is None


def test_a_damaged_notice_holds_up_no_other(parts):
    parts.store.redis.zadd(keys.OUTBOX(), {b"\xe5": 0})
    parts.outbox.add(message := Message("someone", "mail", "turn", "1"))
    assert parts.outbox.claim_due(1000) == [message]

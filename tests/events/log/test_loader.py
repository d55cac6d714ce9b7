import pytest

from domain.codec import to_json
from domain.contract.refusal import RulesError
from domain.match.line import SNAPSHOT_INTERVAL
from events.log import snapshots
from events.log.streams import Log
from events.store import keys
from projections.views.history import event_page
from tests.support.store import StoredMatch, another_process
from tests.toys import gem_bids


@pytest.fixture
def long_match(parts):
    return StoredMatch.start(parts, options={"rounds": 100}, undo="free").play(150)


@pytest.fixture
def entries_read(monkeypatch):
    read = []
    for name in ("forwards", "backwards"):

        def counting(*arguments, reader=getattr(Log, name), **options):  # noqa: B008
            for entry in reader(*arguments, **options):
                read.extend(entry.bodies)
                yield entry

        monkeypatch.setattr(Log, name, counting)
    return read


def in_another_process(match):
    return StoredMatch(another_process(match.parts), match.id, match.people)


def test_a_long_match_loads_from_its_snapshot(long_match, entries_read):
    expected = long_match.view(0)
    entries_read.clear()
    assert in_another_process(long_match).view(0) == expected
    assert len(entries_read) < SNAPSHOT_INTERVAL < expected.version / 2


def test_a_rewind_late_in_a_match_reads_only_from_a_snapshot(long_match, entries_read):
    before = long_match.record.version
    long_match.act(0)
    entries_read.clear()
    long_match.do("rewind", 0, before)
    assert len(entries_read) < SNAPSHOT_INTERVAL + 20


def test_a_match_is_the_same_with_no_snapshots(long_match):
    long_match.parts.store.delete_under(keys.CACHE(""))
    assert in_another_process(long_match).view(0) == long_match.view(0)


def test_a_snapshot_made_by_other_code_is_not_used(long_match, entries_read, monkeypatch):
    monkeypatch.setattr(snapshots, "code_fingerprint", lambda game: "changed")
    version = in_another_process(long_match).record.version
    assert len(entries_read) >= version


def test_a_damaged_snapshot_is_not_used(long_match):
    redis = long_match.parts.store.redis
    (key,) = redis.keys(keys.CACHE.pattern)
    redis.zadd(key, {b"\xc1nonsense": 10**6})
    assert in_another_process(long_match).view(0) == long_match.view(0)


def test_caches_of_a_line_that_the_log_no_longer_holds_are_not_used(parts):
    match = StoredMatch.start(parts, options={"rounds": 100}).play(40)
    redis, store = parts.store.redis, parts.store
    backup = {
        key: redis.dump(key)
        for key in (store.match_key(match.id, name) for name in (keys.LOG, keys.RECEIPTS))
    }
    match.play(40)
    (key,) = redis.keys(keys.CACHE.pattern)
    backup_of_cache = redis.dump(key)
    for name, dumped in backup.items():
        redis.restore(name, 0, dumped, replace=True)
    restored = in_another_process(match)
    restored.act(0, index=1)
    expected = restored.play(45).view(0)
    redis.restore(key, 0, backup_of_cache, replace=True)
    assert match.view(0) == in_another_process(match).view(0) == expected


def fail(*_):
    raise ZeroDivisionError("the secret card is 7")


def test_rules_that_raise_append_nothing_and_tell_nothing(parts, monkeypatch):
    match = StoredMatch.start(parts).roll()
    version = match.record.version
    monkeypatch.setattr(gem_bids.GemBids, "act", fail)
    with pytest.raises(RulesError) as refusal:
        match.act(0)
    assert "7" not in str(refusal.value)
    assert match.record.version == version


def test_a_match_whose_events_cannot_be_applied_can_be_read_rewound_and_ended(parts, monkeypatch):
    match = StoredMatch.start(parts, undo="free").roll()
    before, board = match.record.version, match.view(0).board
    match.play(2)
    monkeypatch.setattr(gem_bids.BidSealed, "apply", fail)
    broken = in_another_process(match)
    assert broken.view(0).fault
    assert b"secret card" not in to_json(broken.view(0))
    assert event_page(broken.reading(0), 0, 100).events[-1].text == "Ada seals the bid."
    broken.do("rewind", 0, before)
    assert broken.view(0).board == board
    monkeypatch.setattr(gem_bids.GemBids, "scores", fail)
    assert broken.do("resign", 0).version == broken.view().version
    assert broken.view().result.winners == (1,)

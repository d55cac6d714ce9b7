import pytest

from domain.contract.event import PublicEvent
from events.log.event_types import EventTypes, Unreadable
from events.migrations import open_store, open_to_read
from events.store.format import FORMAT, UnusableStore
from tests.support.store import StoredMatch, another_process
from turnstream.wiring import Parts
from workers.rebuild import rebuild


class ShipMoved(PublicEvent, frozen=True):
    schema_version = 3
    upcasters = {1: lambda data: {"square": data["to"]}, 2: lambda data: data | {"orbit": 1}}
    square: int
    orbit: int


def test_the_store_records_its_format_and_partitions(parts):
    assert parts.store.redis.hmget("ts:store", ["format", "partitions"]) == [b"%d" % FORMAT, b"64"]
    assert open_store(parts.store.redis) == parts.store


def test_an_older_store_is_migrated_step_by_step_and_once(parts):
    steps = []
    migrations = {old: lambda redis, old=old: steps.append(old) for old in (FORMAT, FORMAT + 1)}
    for _ in range(2):
        open_store(parts.store.redis, FORMAT + 2, migrations)
    assert steps == [FORMAT, FORMAT + 1]


def test_a_newer_store_is_refused(parts):
    parts.store.redis.hset("ts:store", "format", FORMAT + 1)
    with pytest.raises(UnusableStore, match="Upgrade"):
        open_store(parts.store.redis)


def test_an_old_event_is_upcast_on_read():
    assert EventTypes((ShipMoved,)).read("ShipMoved", 1, b'{"to": 4}') == ShipMoved(4, 1)


@pytest.mark.parametrize(("name", "version"), [("ShipMoved", 4), ("ShipMoved", 3), ("ShipSank", 1)])
def test_an_event_that_cannot_be_read_is_marked_so(name, version):
    assert isinstance(EventTypes((ShipMoved,)).read(name, version, b'{"to": 4}'), Unreadable)


def test_two_events_may_not_share_a_name():
    with pytest.raises(TypeError, match="ShipMoved"):
        EventTypes((ShipMoved, type("ShipMoved", (PublicEvent,), {})))


def test_a_changed_number_of_partitions_hides_no_match(parts):
    matches = [StoredMatch.start(parts) for _ in range(4)]
    parts.store.redis.hset("ts:store", "partitions", 60)
    opened = Parts(parts.settings, open_store(parts.store.redis), parts.store.redis)
    assert [opened.loader.load(each.id).record for each in matches] == [each.record for each in matches]


@pytest.mark.parametrize(
    ("field", "value"), [("secret", "0" * 64), ("secret", b"\xe5" * 64), ("format", "x"), ("format", "0")]
)
@pytest.mark.parametrize("opening", [open_store, open_to_read])
def test_a_store_whose_own_record_is_damaged_is_refused(parts, opening, field, value):
    parts.store.redis.hset("ts:store", field, value)
    with pytest.raises(UnusableStore, match="is damaged"):
        opening(parts.store.redis)


def test_a_rebuild_counts_a_match_that_it_cannot_find_as_failed(parts, monkeypatch):
    StoredMatch.start(parts)
    fresh = another_process(parts)
    monkeypatch.setattr(fresh.log, "entry_with", lambda match_id, seq: None)
    assert rebuild(fresh.store, fresh.loader, fresh.projections) == (1, 1)

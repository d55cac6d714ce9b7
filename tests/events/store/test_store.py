import pytest

from domain.contract.event import PublicEvent
from events.log.event_types import EventTypes, Unreadable
from events.migrations import open_store
from events.store.format import FORMAT, UnusableStore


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

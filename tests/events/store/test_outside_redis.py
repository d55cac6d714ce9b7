"""Real Redis servers that are weak, partial, replaced, loading, failing over or shared."""

import socket
import time
from types import SimpleNamespace

import pytest
from redis import ConnectionError as NoConnection

from events.log.live import channel
from events.log.writer import Command
from events.migrations import open_store
from events.store import keys
from events.store.connection import connect
from events.store.erasing import erase_from_disk
from events.store.guard import Unfit
from events.store.replicas import NotReplicated
from tests.events.store.test_backup import backed_up, restore
from tests.support.http import until
from tests.support.outside_redis import DURABLE, await_answer, refused, start_redis
from tests.support.server import ENVIRONMENT, TURNSTREAM, turnstream
from tests.support.store import StoredMatch
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts, kept_to_its_store
from workers import jobs


@pytest.fixture
def start(tmp_path):
    with Supervisor() as supervisor:
        yield lambda **settings: start_redis(supervisor, tmp_path, **settings)


@pytest.fixture
def serving():
    """Wires parts as a server does."""
    wired = []

    def wire(url, patience=5, **settings):
        wired.append(Parts.wire(Settings(redis_url=url, **settings), patience=patience, serves=True))
        return wired[-1]

    yield wire
    for parts in wired:
        parts.subscriber.close()


def as_user(node, *rights):
    node.client.execute_command("ACL", "SETUSER", "game", "on", ">secret", "~*", "+@all", *rights)
    return node.url.replace("://", "://game:secret@")


def readiness(parts):
    return parts.app().test_client().get("/readyz").status_code


def test_no_server_starts_on_a_redis_with_its_own_defaults(start):
    node = start()
    lines = [
        refused("serve", "--port", 0, "--redis-url", node.url),
        refused("worker", "--redis-url", node.url),
        refused("worker", "--role", "keeper", "--redis-url", node.url),
        turnstream("api", "--port", 0, "--redis-url", node.url).stderr.strip(),
    ]
    assert set(lines) == {
        "Error: Redis cannot be used: It has `appendonly no`, `appendfsync everysec`, so it can lose moves. "
        "Set `appendonly yes`, `appendfsync always`. "
        "Or, to accept that a crash loses the latest moves, pass --allow-unsynced-redis on."
    }
    assert node.client.dbsize() == 0
    assert kept_to_its_store(Settings(redis_url=node.url, allow_unsynced_redis=True)).store_copy


def test_each_weak_setting_is_refused_at_start_and_while_serving(start, serving):
    node = start(**DURABLE)
    parts = serving(node.url)
    weak = {"appendfsync": "no", "no-appendfsync-on-rewrite": "yes", "maxmemory-policy": "allkeys-lru"}
    for name, value in weak.items():
        before = node.client.config_get(name)[name]
        node.client.config_set(name, value)
        with pytest.raises(CannotRun, match=f"It has `{name} {value}`.*Set `{name} {before}`"):
            serving(node.url, allow_unsynced_redis=name == "maxmemory-policy")
        assert readiness(parts) == 503
        with pytest.raises(Unfit):
            parts.commands.players.create("Ada")
        node.client.config_set(name, before)
        assert readiness(parts) == 200


def test_a_hosted_redis_that_hides_its_settings_needs_the_operators_word(start, serving):
    url = as_user(start(**DURABLE), "&*", "-config")
    with pytest.raises(CannotRun, match=r"does not show whether it syncs.*--allow-unsynced-redis"):
        serving(url)
    assert readiness(serving(url, allow_unsynced_redis=True)) == 200


def test_a_user_with_no_channels_is_refused_and_losing_them_later_fails_no_move(start, serving):
    node = start(**DURABLE)
    with pytest.raises(CannotRun, match=r"may not use channels.*&ts:live:\*"):
        serving(as_user(node))
    assert node.client.dbsize() == 0
    match = StoredMatch.start(serving(as_user(node, "&ts:live:*"))).roll()
    as_user(node, "resetchannels")
    resign = Command.of(match.people[1], key="once"), match.id, 1
    assert match.parts.commands.matches.resign(*resign) == match.parts.commands.matches.resign(*resign)


@pytest.mark.parametrize(
    ("lost", "told"),
    [(keys.STORE(), "ts:store is missing"), (keys.PARTITION_MARK(7), "1 of its 64 partitions")],
)
def test_part_of_a_store_is_refused_and_left_as_it_is(parts, lost, told, tmp_path):
    StoredMatch.start(parts)
    parts.store.redis.delete(lost)
    before = set(parts.store.redis.keys())
    with pytest.raises(CannotRun, match=f"holds part of a store: {told}"):
        Parts.wire(parts.settings)
    for command in (["backup", tmp_path / "backup"], ["upgrade-check"]):
        assert told in refused(*command, "--redis-url", parts.settings.redis_url)
    assert list(tmp_path.iterdir()) == []
    assert set(parts.store.redis.keys()) <= before


def test_a_running_process_notices_that_part_of_its_store_is_gone(parts, redis_url):
    with connect(redis_url) as redis:
        redis.delete(keys.PARTITION_MARK(7))
        assert readiness(parts) == 503
        with pytest.raises(Unfit, match="lost part of the store"):
            parts.commands.players.create("Ada")
        redis.set(keys.PARTITION_MARK(7), 1)
    assert readiness(parts) == 200


def test_a_process_writes_to_no_other_store_nor_to_a_restored_copy_of_its_own(parts, redis_url):
    saved, settings = backed_up(parts.store.redis), kept_to_its_store(parts.settings)
    with connect(redis_url) as redis:
        for replace in (lambda: None, lambda: open_store(redis), lambda: restore(redis, saved)):
            redis.flushall()
            replace()
            before = set(redis.keys())
            assert readiness(parts) == 503
            with pytest.raises(Unfit, match="no longer holds the store"):
                parts.commands.players.create("Ada")
            with pytest.raises(CannotRun, match="no longer holds the store"):
                Parts.wire(settings, patience=0)
            assert set(redis.keys()) == before


def test_a_command_on_an_empty_redis_makes_no_store(parts, redis_url):
    assert "holds no Turnstream store" in refused("rebuild", "--redis-url", f"{redis_url}?db=1")
    assert "db1" not in parts.store.redis.info("keyspace")


def test_copies_of_a_store_share_neither_channels_nor_queues(parts, redis_url, start):
    redis = parts.store.redis
    for key in list(redis.scan_iter()):
        redis.copy(key, key, destination_db=2)
    copies = [
        restore(connect(f"{redis_url}?db=1"), backed_up(redis)),
        Parts.wire(Settings(redis_url=f"{redis_url}?db=2")),
        restore(start().client, backed_up(redis)),
    ]
    assert len({each.queues.name("chance") for each in (parts, *copies)}) == 4
    with redis.pubsub(ignore_subscribe_messages=True) as pubsub:
        pubsub.subscribe(channel(parts.store))
        pubsub.get_message(timeout=5)
        for each in copies[:2]:
            StoredMatch.start(each)
        own = StoredMatch.start(parts)
        assert own.id.encode() in pubsub.get_message(timeout=5)["data"]


def follow(replica, primary):
    replica.client.replicaof("127.0.0.1", primary.port)
    until(lambda: primary.replication.get("slave0", {}).get("state") == "online")


def test_a_store_that_has_had_a_replica_goes_on_needing_one(start, serving, monkeypatch):
    monkeypatch.setattr("events.store.replicas._WAIT_MS", 20)
    primary, replica = start(**DURABLE), start(**DURABLE)
    early = serving(primary.url).store.replicas
    assert early.needed == 0
    follow(replica, primary)
    early.notice_new()
    assert early.needed == 1
    replica.client.replicaof("no", "one")
    until(lambda: not primary.replication["connected_slaves"])
    with pytest.raises(NotReplicated):
        StoredMatch.start(serving(primary.url))
    assert StoredMatch.start(serving(primary.url, replicas=0)).record.status == "playing"


def test_a_backup_tool_is_no_replica(start, serving):
    primary = start(**DURABLE)
    # As `redis-cli --rdb` asks.
    with socket.create_connection(("127.0.0.1", primary.port)) as tool:
        tool.sendall(b"SYNC\r\n")
        until(lambda: primary.replication.get("slave0", {}).get("state") == "online")
        assert serving(primary.url).store.replicas.needed == 0


def test_after_a_failover_behind_one_address_play_goes_on_and_readiness_is_true(
    start, serving, tmp_path_factory
):
    sockets = tmp_path_factory.mktemp("s")
    old, new = (start(**DURABLE, unixsocket=sockets / name) for name in ("old", "new"))
    (address := sockets / "address").symlink_to("old")
    follow(new, old)
    moving, idle, early = (serving(f"unix://{address}", replicas=0) for _ in range(3))
    match = StoredMatch.start(moving).roll()
    version = match.record.version
    old.client.execute_command("FAILOVER")
    until(lambda: new.is_primary and old.replication["master_failover_state"] == "no-failover")
    assert readiness(early) == 503
    with pytest.raises(CannotRun, match="It is a replica"):
        serving(f"unix://{address}")
    address.unlink()
    address.symlink_to("new")
    assert match.act(0).version > version
    assert moving.store.redis.set("still", "writing")
    # It has written nothing, so only the check tells it that its connections are to a replica.
    assert [readiness(idle), readiness(idle), readiness(early)] == [503, 200, 200]


def test_a_worker_that_waits_on_its_queue_notices_a_failover(start):
    old, new = start(), start()
    pool = connect(old.url).connection_pool
    waiting = pool.get_connection()
    waiting.send_command("BLPOP", "queue", 30)
    until(lambda: old.client.info("clients")["blocked_clients"])
    old.client.replicaof("127.0.0.1", new.port)
    with pytest.raises(NoConnection):
        waiting.read_response()


def test_a_start_waits_for_as_long_as_redis_is_loading(start, serving, caplog):
    slow = {"key-load-delay": 3000, "loading-process-events-interval-bytes": 1024, "rdbcompression": "no"}
    node = start(**slow)
    node.client.mset({f"padding {number}": bytes(1024) for number in range(200)})
    node.client.shutdown(save=True)
    node.child.await_exit()
    node.child.start()
    await_answer(node)
    assert readiness(serving(node.url, patience=0, allow_unsynced_redis=True)) == 200
    assert caplog.messages == ["Waiting for Redis to load its files."]


def test_after_a_long_outage_a_worker_is_back_within_a_second(start, serving, monkeypatch):
    node, waits = start(**DURABLE), []
    parts = serving(node.url)
    match = StoredMatch.start(parts)
    version, maintain = match.record.version, jobs._Worker.run_maintenance_tasks

    def stop_redis_once(worker):
        if not waits and worker.get_state() == "idle":
            node.client.shutdown()
            node.child.await_exit()
        maintain(worker)

    def sleep(seconds):
        waits.append(seconds)
        if sum(waits) >= 60:
            node.child.start()
            await_answer(node)

    monkeypatch.setattr(jobs._Worker, "should_run_maintenance_tasks", True)
    monkeypatch.setattr(jobs._Worker, "run_maintenance_tasks", stop_redis_once)
    monkeypatch.setattr(jobs._Worker, "_install_signal_handlers", lambda worker: None)
    monkeypatch.setattr("rq.worker.base.time", SimpleNamespace(**vars(time) | {"sleep": sleep}))
    jobs.work(parts.worker_services(), "chance", node.url, burst=True)
    assert (max(waits), sum(waits) >= 60, match.record.version > version) == (1, True, True)


def files_holding(folder, word):
    return {path.suffix for path in folder.rglob("*") if path.is_file() and word in path.read_bytes()}


def test_a_deleted_account_leaves_an_outside_redis_log_and_snapshot(start, serving, tmp_path):
    node = start(**DURABLE, rdbcompression="no")
    parts = serving(node.url)
    gone, _ = (parts.commands.players.create(name)[0].id for name in ("Zebedee", "Keziah"))
    node.client.save()
    parts.commands.accounts.erase(gone)
    assert files_holding(tmp_path, b"Zebedee") == {".aof", ".rdb"}
    with Supervisor() as supervisor:
        keeper = [*TURNSTREAM, "worker", "--role", "keeper", "--redis-url", node.url]
        supervisor.start(Child("keeper", keeper, ENVIRONMENT))
        until(lambda: not node.client.exists(keys.ERASED_ON_DISK()))
    assert files_holding(tmp_path, b"Zebedee") == set()
    assert files_holding(tmp_path, b"Keziah") == {".rdb"}


def test_the_operator_is_told_once_if_redis_will_not_rewrite_its_files(start, serving, caplog):
    parts = serving(as_user(start(**DURABLE), "&*", "-bgrewriteaof"))
    parts.commands.accounts.erase(parts.commands.players.create("Zebedee")[0].id)
    for _ in range(2):
        erase_from_disk(parts.store.redis)
    assert caplog.text.count("Let this user run BGREWRITEAOF") == 1

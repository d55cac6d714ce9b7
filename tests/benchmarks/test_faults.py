import signal
from random import Random
from threading import Event

import pytest
from werkzeug.datastructures import Authorization

from benchmarks import faults
from benchmarks.faults import audit
from benchmarks.faults.cluster import Node
from benchmarks.faults.tables import Record, Table
from benchmarks.running import free_ports, supervised, until
from events.log.writer import Command
from events.store import keys
from events.store.replicas import NotReplicated
from tests.support.store import StoredMatch
from turnstream.settings import Settings
from turnstream.wiring import Parts


@pytest.mark.long
def test_one_machine_loses_nothing_to_any_kind_of_fault(tmp_path):
    report = faults.run(tmp_path, faults=14, seed=1)
    assert (report.problems, len(report.faults), report.replies_dropped) == ([], 14, 3)


@pytest.mark.long
def test_a_cluster_loses_nothing_through_a_failover(tmp_path):
    report = faults.run(tmp_path, 2, seed=1, cluster=True, only=["fail a primary over", "cut a primary off"])
    assert (report.problems, len(report.faults)) == ([], 2)


def test_the_audit_finds_a_lost_a_doubled_and_a_changed_command(server):
    table, stop = Table(str(server.http.base_url), "celestian", Random(1)), Event()
    take_turn = table._take_turn
    table._take_turn = lambda *turn: (take_turn(*turn), table.acknowledged > 4 and stop.set())
    table.play_until(stop)
    [record] = table.records
    export, (*before, last) = table.people[0].export(record.match), record.commands

    def problems(commands, export=export):
        return " ".join(audit.match(Record(record.match, commands), export))

    assert problems(record.commands) == ""
    assert "has lost" in problems([*before, last._replace(hash="0" * 64)])
    assert "were answered" in problems(before)
    assert "another command" in problems([*before, last._replace(type="Rewound")])
    assert "does not verify" in problems(record.commands, export.replace(b'"seat":1', b'"seat":0'))


def test_a_command_and_its_repeat_are_acknowledged_only_when_the_replica_has_them(tmp_path, monkeypatch):
    monkeypatch.setattr("events.store.replicas._WAIT_MS", 300)
    first, second = free_ports(2)
    primary = Node(tmp_path, first, **{"repl-diskless-sync-delay": 0})
    replica = Node(tmp_path, second, replicaof=f"127.0.0.1 {first}")
    with supervised() as supervisor:
        supervisor.start(primary.child, replica.child)
        until("the replica", lambda: primary.client.execute_command("WAIT", 1, 100))
        parts = Parts.wire(Settings(redis_url=primary.url))
        match = StoredMatch.start(parts, players=3).roll()
        command, sign_up = Command.of(match.people[0], "/resign", "key"), {"json": {"name": "Ada"}}
        web = parts.app().test_client()
        ended_by = Authorization("bearer", token=parts.commands.tokens.new_token(match.people[1], ""))

        replica.child.send(signal.SIGSTOP)
        try:
            for _ in range(2):
                with pytest.raises(NotReplicated):
                    parts.commands.matches.resign(command, match.id, 0)
            refused = web.post("/api/v1/players", **sign_up)
            assert (refused.status_code, refused.json["code"]) == (503, "not_replicated")
            assert web.get(f"/api/v1/matches/{match.id}").status_code == 200
        finally:
            replica.child.send(signal.SIGCONT)

        until("the replica", lambda: primary.client.execute_command("WAIT", 1, 100))
        answer = parts.commands.matches.resign(command, match.id, 0)
        [(last, _)] = replica.client.xrevrange(parts.store.match_key(match.id, keys.LOG), count=1)
        assert (last, answer.version) == (b"%d-0" % match.record.version, match.record.version)
        assert web.post("/api/v1/players", **sign_up).status_code == 201

        primary.client.config_set("maxmemory", 1)
        assert (
            web.post(f"/api/v1/matches/{match.id}/resign", json={"seat": 1}, auth=ended_by).status_code == 200
        )
        parts.store.replicas.confirm_all()

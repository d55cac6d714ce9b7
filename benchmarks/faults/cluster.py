"""Two API nodes and two workers over a Redis Cluster of three primaries with replicas, all on loopback."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import psutil

from benchmarks.faults.machine import Machine
from benchmarks.faults.network import Network
from benchmarks.faults.one_machine import WORKERS, Faults, kill, kill_one, store_faults
from benchmarks.running import TURNSTREAM, descendants, free_ports, is_ready, logged, until
from events.store.connection import connect
from turnstream.launcher.redis_binary import find_redis
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.settings import Settings
from turnstream.wiring import Parts

_SHARDS = 3
_SLOTS = 16384
_NODE = {
    "appendonly": "yes",
    "appendfsync": "always",
    "cluster-enabled": "yes",
    "cluster-node-timeout": 1500,
    "cluster-allow-replica-migration": "no",
    "cluster-replica-validity-factor": 0,
    "repl-diskless-sync-delay": 0,
}


class Node:
    def __init__(self, folder: Path, port: int, **settings: object) -> None:
        self.port, self.url = port, f"redis://127.0.0.1:{port}"
        self.client: Any = connect(self.url)
        (files := folder / str(port)).mkdir()
        settings |= {"bind": "127.0.0.1", "port": port, "dir": files, "save": ""}
        words = [word for name, value in settings.items() for word in (f"--{name}", value)]
        self.child = logged(f"redis-{port}", [find_redis(), *words], folder)

    @property
    def replication(self) -> dict[str, Any]:
        return dict(self.client.info("replication"))

    @property
    def is_primary(self) -> bool:
        return bool(self.replication["role"] == "master")


class Cluster:
    def __init__(self, supervisor: Supervisor, folder: Path, route_to: Callable[[int], int] = int) -> None:
        """`route_to` gives the port by which others reach a node's own."""
        *ports, queue_port = free_ports(4 * _SHARDS + 1)
        self.ports = dict(zip(ports[::2], ports[1::2], strict=True))
        """Each node's, with the one on which it talks to the others."""
        pairs = [(route_to(port), route_to(bus)) for port, bus in self.ports.items()]
        names = ("cluster-port", "cluster-announce-port", "cluster-announce-bus-port")
        self.nodes = [
            Node(folder, port, **_NODE, **dict(zip(names, (bus, *routed), strict=True)))
            for (port, bus), routed in zip(self.ports.items(), pairs, strict=True)
        ]
        self.shards = list(zip(self.nodes[:_SHARDS], self.nodes[_SHARDS:], strict=True))
        self.queue = Node(folder, queue_port)
        *urls, queue_url = (f"redis://127.0.0.1:{port}" for port, *_ in [*pairs, [route_to(queue_port)]])
        self.settings = Settings(redis_url=",".join(urls), queue_url=queue_url)
        supervisor.start(self.queue.child, *(node.child for node in self.nodes))
        for node in (self.queue, *self.nodes):
            until("Redis to start", node.client.ping)
        for number, (primary, _) in enumerate(self.shards):
            slots = number * _SLOTS // _SHARDS, (number + 1) * _SLOTS // _SHARDS - 1
            primary.client.execute_command("CLUSTER ADDSLOTSRANGE", *slots)
        for number, node in enumerate(self.nodes):
            node.client.execute_command("CLUSTER SET-CONFIG-EPOCH", number + 1)
        for number, node in enumerate(self.nodes):
            for port, bus in pairs[:number]:
                node.client.execute_command("CLUSTER MEET", "127.0.0.1", port, bus)
        for primary, replica in self.shards:
            name = primary.client.execute_command("CLUSTER MYID")
            until("the nodes to meet", partial(replica.client.execute_command, "CLUSTER REPLICATE", name))
        self.await_health()

    def await_health(self) -> None:
        until("every primary to have its replica", lambda: all(self._signs_of_health()))

    def roles(self, shard: int) -> tuple[Node, Node]:
        """The shard's primary and its replica."""
        self.await_health()
        first, second = self.shards[shard]
        return (first, second) if first.is_primary else (second, first)

    def fail_over(self, shard: int) -> None:
        """Kills a primary, and lets it come back only when its replica has taken its place."""
        primary, replica = self.roles(shard)
        command, primary.child.command = primary.child.command, ["true"]
        kill(primary.child)
        until("the replica to take over", lambda: replica.is_primary)
        primary.child.command = command

    def _signs_of_health(self) -> Iterator[bool]:
        for shard in self.shards:
            yield sorted(node.replication.get("master_link_status", "") for node in shard) == ["", "up"]
        for node in self.nodes:
            known = node.client.execute_command("CLUSTER NODES").values()
            yield sum("slave" in each["flags"] for each in known) == _SHARDS
            yield not any("fail" in each["flags"] for each in known)
            yield node.client.execute_command("CLUSTER INFO")["cluster_state"] == "ok"


class SeveralMachines:
    def __init__(self, supervisor: Supervisor, folder: Path, machine: Machine, network: Network) -> None:
        self._machine, self._network = machine, network
        self._cluster = Cluster(supervisor, folder, network.route_to)
        settings = self._cluster.settings
        self.parts = Parts.wire(settings)
        self.ports = free_ports(2)

        def node(name: str, *words: object) -> Child:
            store = ["--redis-url", settings.redis_url, "--queue-url", settings.queue_url]
            store += ["--archive-url", str(folder / "archive")]
            return logged(name, [*TURNSTREAM, *words, *store], folder, machine.environment)

        self._apis = [node(f"api-{port}", "api", "--port", port, "--web-processes", 1) for port in self.ports]
        self._workers = [node(f"worker-{number}", "worker") for number in (1, 2)]
        supervisor.start(*self._apis, *self._workers)
        until("the API nodes", lambda: all(map(is_ready, self.ports)))

    def faults(self, rng: Random) -> Faults:
        cluster, network, later = self._cluster, self._network, self._machine.timers.later

        def processes(nodes: list[Child]) -> list[psutil.Process]:
            node = rng.choice(nodes)
            return until(f"{node.name} to run", lambda: descendants(node))

        def cut_off(role: int) -> None:
            """Often until it is replaced. No other node fails meanwhile: one replica covers one loss."""
            node = cluster.roles(rng.randrange(_SHARDS))[role]
            assert node.child.process
            heal = network.cut(
                [node.port, cluster.ports[node.port]], [psutil.Process(node.child.process.pid)]
            )
            time.sleep(rng.uniform(1, 4))
            heal()

        def kill_a_role(words: str) -> None:
            kill_one(rng.choice(self._workers), words, rng)

        return {
            "kill an API node": lambda: kill(rng.choice(self._apis)),
            "kill a worker node": lambda: kill(rng.choice(self._workers)),
            **{f"kill {name}": partial(kill_a_role, words) for name, words in WORKERS.items()},
            "kill the queue's Redis": lambda: kill(cluster.queue.child),
            "kill a replica": lambda: kill(cluster.roles(rng.randrange(_SHARDS))[1].child),
            "fail a primary over": lambda: cluster.fail_over(rng.randrange(_SHARDS)),
            "cut a primary off": lambda: cut_off(0),
            "cut a replica off": lambda: cut_off(1),
            "cut the queue's Redis off": lambda: later(network.cut([cluster.queue.port])),
            "cut an API node off": lambda: later(network.cut(processes=processes(self._apis))),
            "cut a worker node off": lambda: later(network.cut(processes=processes(self._workers))),
            "freeze a process": lambda: self._machine.freeze(processes(self._apis + self._workers)),
            **store_faults(self.parts),
        }

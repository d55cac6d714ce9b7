"""Times `turnstream export --parquet` and the manual's worked questions, on a store of a given size.

    python benchmarks/analytics.py --events 1000000 --events 10000000

The store is a private Redis, filled with copies of real matches of every game under new ids.
It needs about 450 MB of memory for each million events.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from domain.plugins.registry import installed_games
from events.log.chain import GENESIS, link
from events.log.envelope import Entry, encode_commits
from events.log.streams import MatchSecrets
from events.migrations import open_store
from events.store import keys
from events.store.connection import connect
from events.store.store import Store
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.supervisor import Supervisor
from turnstream.simulation.recording import Recording

MANUAL = Path(__file__).parents[1] / "docs" / "analytics.md"


class Original(NamedTuple):
    id: str
    seed: str
    entries: list[Entry]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def worked_questions() -> list[str]:
    return re.findall(r"```sql\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)


def originals(each: int) -> list[Original]:
    """The standard bot plays every seat, but as a person, so that questions about people have rows."""
    found = []
    for seed in range(each):
        for game in installed_games():
            recording = Recording(game, [None] * (2 + seed % 2), seed)
            recording.settle()
            while recording.record.status != "finished":
                recording.act(*recording.pick("standard"))
                recording.settle()
            secret = recording.match.seed
            found.append(
                Original(
                    recording.record.id, secret.hex(), encode_commits(recording.commits, secret, GENESIS)
                )
            )
    return found


def add_copy(store: Store, original: Original, match_id: str) -> int:
    """The new id changes the first event, and so every hash."""
    batch, head, seed = store.redis.pipeline(transaction=False), GENESIS, bytes.fromhex(original.seed)
    for entry in original.entries:
        bodies = [body.replace(original.id.encode(), match_id.encode()) for body in entry.bodies]
        hashes = [head := link(head, seed, seq, body) for seq, body in enumerate(bodies, entry.first)]
        fields = {"events": b"\n".join(bodies), "hashes": " ".join(hashes)}
        batch.xadd(store.match_key(match_id, keys.LOG), fields, f"{entry.version}-0")
    batch.execute()
    store.redis.set(store.match_key(match_id, keys.SECRETS), msgspec.json.encode(MatchSecrets(original.seed)))
    return original.entries[-1].version


# A child's peak memory starts at its parent's, so the command is started by a small process of its own.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, kilobytes * 1024 / 1e6)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def cost_of(*arguments: object) -> Cost:
    """Of a whole `turnstream` command, with Python's start."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "turnstream", *map(str, arguments)]
    return Cost(*map(float, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()))


def measure(url: str, tables: Path, events: int) -> None:
    export = cost_of("export", "--parquet", tables, "--redis-url", url)
    size = sum(file.stat().st_size for file in tables.rglob("*.parquet")) / 1e6
    print(
        f"  export: {export.wall:.1f} s, {export.cpu:.1f} s of CPU, {events / export.wall:,.0f} events/s, "
        f"{export.megabytes:.0f} MB of memory, {size:.0f} MB of Parquet, load {os.getloadavg()[0]:.1f}"
    )
    again = cost_of("export", "--parquet", tables, "--redis-url", url)
    print(f"  export with nothing new: {again.wall:.2f} s, {again.cpu:.2f} s of CPU")
    for number, query in enumerate(worked_questions(), 1):
        asked = cost_of("sql", "--json", "--from", tables, query)
        print(f"  question {number}: {asked.wall:.2f} s, {asked.cpu:.2f} s of CPU", flush=True)


@click.command()
@click.option("--events", "sizes", type=click.IntRange(1), multiple=True, default=[1_000_000])
@click.option("--originals", "each", type=click.IntRange(1), default=4, help="Real matches of each game.")
def main(sizes: tuple[int, ...], each: int) -> None:
    played, events, matches = originals(each), 0, 0
    with tempfile.TemporaryDirectory() as scratch, Supervisor() as supervisor:
        private = PrivateRedis(Path(scratch, "redis"))
        with private.claimed():
            private.start(supervisor)
            store = open_store(connect(private.url))
            store.redis.config_set("appendonly", "no")
            for size in sorted(sizes):
                while events < size:
                    matches += 1
                    events += add_copy(store, played[matches % len(played)], f"copy{matches:010}")
                print(f"{events:,} events in {matches:,} matches, copied from {len(played)}", flush=True)
                measure(private.url, Path(scratch, f"tables-{size}"), events)


if __name__ == "__main__":
    main()

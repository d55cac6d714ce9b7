"""Kills the manual's follower of the feed at random while matches are played, and holds its counts to SQL's.

python -m benchmarks.faults.follower [--cluster]
"""

import logging
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import click

from benchmarks.faults.cluster import SeveralMachines
from benchmarks.faults.machine import Machine
from benchmarks.faults.network import Network
from benchmarks.faults.one_machine import OneMachine
from benchmarks.faults.tables import GAMES
from benchmarks.running import RAISED_LIMITS, ROOT, supervised, until
from projections.analytics.tables.database import database_for
from projections.analytics.tables.exporting import export_tables
from projections.analytics.tables.folder import Folder
from turnstream import Client

_MOVES_A_MATCH = 8
_Counts = dict[tuple[str, str], int]
# A follower may have met these while they were secret, and counted a cover for each.
_HAS_SECRETS = "SELECT DISTINCT match_id FROM engine.MatchCreated WHERE terms.has_secrets"


def play(client: Client, number: int) -> None:
    rng = Random(number)
    made = client.create_match(GAMES[number % len(GAMES)], ["me", "me"], visibility="public")
    for _ in range(_MOVES_A_MATCH):
        view = client.view(made.id)
        while view.waiting.on == "chance":
            view = client.view(made.id, after=view.version)
        if prompt := client.view(made.id, seat := view.waiting.seats[0]).prompt:
            client.act(made.id, seat, prompt.id, rng.choice(prompt.actions).action)
    client.resign(made.id, 0)


def followed(folder: Path) -> _Counts:
    with closing(sqlite3.connect(folder / "counts.db")) as database, suppress(sqlite3.OperationalError):
        return {(match, kind): count for match, kind, count in database.execute("SELECT * FROM counts")}
    return {}


def merged(counts: _Counts, with_secrets: set[str]) -> _Counts:
    """By match and type or, where there were secrets, by match alone."""
    totals: _Counts = {}
    for (match, kind), count in counts.items():
        key = match, "" if match in with_secrets else kind
        totals[key] = totals.get(key, 0) + count
    return totals


@click.command()
@click.option("--matches", default=200)
@click.option("--seed", default=1)
@click.option("--cluster", is_flag=True)
def main(matches: int, seed: int, cluster: bool) -> None:
    logging.disable(logging.WARNING)
    rng, kills = Random(seed), 0
    with tempfile.TemporaryDirectory() as name, supervised() as supervisor, ThreadPoolExecutor(2) as pool:
        machine = Machine(folder := Path(name), rng)
        machine.environment |= RAISED_LIMITS
        site = (SeveralMachines if cluster else OneMachine)(supervisor, folder, machine, Network())
        urls = [f"http://127.0.0.1:{port}" for port in site.ports]
        [program] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/feed.md").read_text(), re.DOTALL)

        def start() -> subprocess.Popen[bytes]:
            return subprocess.Popen([sys.executable, "-c", program, rng.choice(urls)], cwd=folder)

        client, follower = Client.guest(urls[0], "Ada"), start()
        try:
            playing = [pool.submit(play, client, number) for number in range(matches)]
            while not all(each.done() for each in playing):
                time.sleep(rng.uniform(0.3, 3))
                follower.kill()
                follower.wait()
                follower, kills = start(), kills + 1
            for each in playing:
                each.result()
            export_tables(site.parts.log, site.parts.packs, tables := Folder(folder / "tables"))
            with database_for(tables, _HAS_SECRETS) as database:
                rows = database.execute("SELECT match_id, type, count(*) FROM events GROUP BY ALL").fetchall()
                with_secrets = {match for (match,) in database.execute(_HAS_SECRETS).fetchall()}
            in_sql = {(match, kind): count for match, kind, count in rows}
            until("the follower", lambda: sum(followed(folder).values()) >= sum(in_sql.values()))
            is_same = merged(followed(folder), with_secrets) == merged(in_sql, with_secrets)
        finally:
            follower.kill()
    verdict = "the same counts" if is_same else "DIFFERENT counts"
    click.echo(f"{matches} matches, {sum(in_sql.values())} events, {kills} kills: {verdict}")
    sys.exit(not is_same)


if __name__ == "__main__":
    main()

"""The long run: python -m tests.fuzz KIND [--cases N] [--first SEED]"""

import logging
import signal
import tempfile
import time
import traceback
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

import click

from domain.plugins.registry import installed_games
from tests.fuzz import exports, packs
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.supervisor import Supervisor
from turnstream.settings import Settings
from turnstream.wiring import Parts

CASE_SECONDS = 30


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


@click.command()
@click.argument("kind", type=click.Choice(["pack-files", "pack-values", "export-bytes", "export-events"]))
@click.option("--cases", default=1000)
@click.option("--first", default=0, help="The first case's seed.")
def main(kind, cases, first):
    logging.disable(logging.CRITICAL if cases > 1 else logging.NOTSET)
    signal.signal(signal.SIGVTALRM, hang)
    games, outcomes, slowest = [game.id for game in installed_games()], Counter(), 0
    with (
        tempfile.TemporaryDirectory() as folder,
        (private := PrivateRedis(Path(folder))).claimed(),
        Supervisor() as supervisor,
    ):
        private.start(supervisor)
        site = exports.Site(Parts.wire(Settings(redis_url=private.url, rate_limits=False)))
        case = {
            "pack-files": packs.spoiled_files,
            "pack-values": packs.spoiled_values,
            "export-bytes": partial(exports.spoiled_bytes, site=site),
            "export-events": partial(exports.forged, site=site),
        }[kind]
        for seed in range(first, first + cases):
            started = time.process_time()
            signal.setitimer(signal.ITIMER_VIRTUAL, CASE_SECONDS)
            try:
                outcome = case(games[seed % len(games)], Random(seed))
            except (Exception, Hang) as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                outcome = f"FAULT: {Path(frame.filename).name}, line {frame.lineno}: {error!r:.200}"
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            slowest = max(slowest, time.process_time() - started)
            outcomes[outcome.partition(":")[0]] += 1
            if ":" in outcome:
                click.echo(f"Seed {seed}: {outcome}")
    click.echo(f"{dict(outcomes)}. The slowest case took {slowest:.1f} s of CPU.")
    raise SystemExit("FAULT" in outcomes)


main()

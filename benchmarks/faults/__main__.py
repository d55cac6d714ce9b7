import json
import logging
import shutil
import sys
import tempfile
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from benchmarks.faults import run


@click.command()
@click.option("--faults", default=200, show_default=True, type=click.IntRange(1))
@click.option("--seed", default=1, show_default=True)
@click.option("--cluster", is_flag=True, help="Two API nodes and two workers, over six Redis nodes.")
def main(faults: int, seed: int, cluster: bool) -> None:
    """Play all five games while servers are killed, and check that nothing was lost."""
    logging.disable(logging.WARNING)
    folder = Path(tempfile.mkdtemp(prefix="turnstream-faults-"))
    click.echo(f"Data and logs are in {folder}. They are kept if the run fails.", err=True)
    report = run(folder, faults, seed, cluster, partial(tqdm, unit="fault", disable=None))
    click.echo(json.dumps(asdict(report), indent=2))
    if report.problems:
        sys.exit(1)
    shutil.rmtree(folder)


main(prog_name="scripts/faults")

"""The release, installed by its own script, so that a benchmark can run it beside today's code."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import click

from benchmarks.running import LIMIT_FACTOR, ROOT

RELEASE = "72c1805"


@cache
def released() -> Path:
    """Its checkout. It has no setting that raises the limits, so that one line of it is changed."""
    checkout = ROOT / ".venv" / f"release-{RELEASE}"
    if not checkout.exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
        if archive.returncode:
            raise click.ClickException(f"This part needs a clone whose history has the commit {RELEASE}.")
        checkout.mkdir()
        subprocess.run(["tar", "-x"], cwd=checkout, input=archive.stdout, check=True)
        limits = checkout / "api/limits.py"
        raised = f'parse(limit.replace("/", "{str(LIMIT_FACTOR)[1:]}/"))'
        limits.write_text(limits.read_text().replace("parse(limit)", raised))
    subprocess.run(["scripts/install"], cwd=checkout, stdout=sys.stderr, check=True)
    return checkout

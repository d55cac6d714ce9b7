"""The release, installed by its own script, so that a benchmark can run it beside today's code."""

import subprocess
import sys
import tempfile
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
        unpacked = Path(tempfile.mkdtemp(dir=checkout.parent))
        subprocess.run(["tar", "-x"], cwd=unpacked, input=archive.stdout, check=True)
        before, after = (limits := unpacked / "api/limits.py").read_text().split("parse(limit)")
        limits.write_text(f'{before}parse(limit.replace("/", "{str(LIMIT_FACTOR)[1:]}/")){after}')
        unpacked.rename(checkout)
    subprocess.run(["scripts/install"], cwd=checkout, stdout=sys.stderr, check=True)
    return checkout

"""`turnstream archive`."""

from functools import partial

import click
from tqdm import tqdm

from domain.pieces.words import counted
from turnstream.cli.admin import operator_name
from turnstream.cli.options import STORE, seconds, with_settings
from turnstream.launcher.serving import opened
from turnstream.settings import CannotRun, Settings


@click.command()
@click.option(
    "--older-than",
    type=seconds,
    default=0,
    metavar="SECONDS",
    help="Only matches that ended at least this long ago.",
)
@with_settings(*STORE)
def archive(settings: Settings, older_than: int) -> None:
    """Move finished matches out of Redis now. They stay readable, and the server may be running."""
    with opened(settings) as parts:
        url = parts.store.archive.place.required_url()
        parts.operator(operator_name()).note("archive", f"older than {older_than} s")
        done = parts.housekeeper.archive(older_than, partial(tqdm, unit="match", disable=None))
        parts.housekeeper.trim_feed()
    size = tqdm.format_sizeof(done.size, "B")
    click.echo(f"Archived {counted(done.matches, 'match', 'matches')} to {url} ({size}).")
    if done.failed:
        raise CannotRun(
            f"These are damaged or unreadable, and stay in Redis: {', '.join(sorted(done.failed))}."
        )

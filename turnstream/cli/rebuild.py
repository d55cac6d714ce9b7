"""`turnstream rebuild`."""

import click
from tqdm import tqdm

from domain.pieces.words import counted
from turnstream.cli.options import STORE, with_settings
from turnstream.launcher.serving import opened
from turnstream.settings import CannotRun, Settings
from workers import projector


@click.command()
@with_settings(*STORE)
def rebuild(settings: Settings) -> None:
    """Make snapshots, projections and what is due again, from the logs. The server may be running."""
    with opened(settings) as parts:
        matches, failed = projector.rebuild(
            parts.store, parts.loader, parts.projections, lambda ids: tqdm(ids, unit="match")
        )
    click.echo(f"Rebuilt {counted(matches - failed, 'match', 'matches')}.")
    if failed:
        raise CannotRun(f"{failed} could not be read. Their logs are untouched.")

"""`turnstream demo`."""

from pathlib import Path

import click

from turnstream.cli.options import FOLDER, with_settings
from turnstream.demo import serve_demo
from turnstream.settings import Settings


@click.command()
@click.option("--matches", type=click.IntRange(1), default=24, help="Of each game.")
@click.option(
    "--data-dir",
    "folder",
    type=FOLDER,
    help="A new or empty folder to keep the demo's data in. Default: a temporary one.",
)
@with_settings("host", "port")
def demo(settings: Settings, matches: int, folder: Path | None) -> None:
    """Serve finished bot matches of every game, to see replays and charts. Your own data is not touched."""
    serve_demo(settings.host, settings.port, matches, folder)

"""`turnstream new-game`."""

import shlex
import sys
from pathlib import Path

import click

from turnstream.scaffold import write_plug_in


@click.command("new-game")
@click.argument("name")
def new_game(name: str) -> None:
    """Write a small working game, as a plug-in, into a new folder. NAME is its id, such as star-race."""
    folder = write_plug_in(name, Path())
    click.echo(f"Wrote ./{folder}. Its README.md tells what each file is for. To play it:\n")
    click.echo(f"    {shlex.quote(sys.executable)} -m pip install --editable ./{folder}")
    click.echo(f"    turnstream check-game {name}")
    click.echo("    turnstream serve")

"""`turnstream content export` and `turnstream content check`."""

import shlex
from pathlib import Path

import click

from domain.contract.game import ROUND_LIMIT
from domain.packs.content import standard_pack
from domain.packs.writing import standard_files
from domain.pieces.words import counted
from domain.plugins.custom_pack import CustomPack, id_of, read_custom
from domain.plugins.registry import find_game
from projections.analytics.comparison import pack_changes
from turnstream.cli.options import NamedPath
from turnstream.conformance.pack_trial import try_pack
from turnstream.settings import CannotRun

_CHANGES_SHOWN = 10
_folder = click.argument("folder", metavar="DIR", type=NamedPath())


@click.group()
def content() -> None:
    """Make and check content packs: a game's cards and board, changed to suit you."""


@content.command()
@click.argument("game_id", metavar="GAME")
@_folder
@click.option("--csv", "sheets", is_flag=True, help="Write the decks as CSV, to edit in a spreadsheet.")
def export(game_id: str, folder: Path, sheets: bool) -> None:
    """Write GAME's standard pack into DIR, which must be new or empty."""
    game = find_game(game_id)
    if not standard_pack(game):
        raise CannotRun(f"{game.name} has no content to change.")
    files = standard_files(game, id_of(folder), sheets)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if held := sorted(path.name for path in folder.iterdir() if not path.name.startswith(".")):
            raise CannotRun(f"{folder} already holds {held[0]}, so nothing was written. Name a new folder.")
        for name, saved in files.items():
            with (folder / name).open("xb") as file:
                file.write(saved)
    except OSError as error:
        raise CannotRun(f"{error.filename or folder} cannot be written: {error.strerror}.") from error
    click.echo(f"Wrote {', '.join(sorted(files))} to {folder}.")
    click.echo(f"Edit them, then run: turnstream content check {shlex.quote(str(folder))}")


@content.command()
@_folder
@click.option(
    "--trials",
    type=click.IntRange(0),
    default=1,
    help="Trial matches for each kind of bot, at each number of players.",
)
def check(folder: Path, trials: int) -> None:
    """Read the pack in DIR, and play bot matches with it. Exits 1 at a fault, naming its cause."""
    custom = read_custom(folder)
    for note in custom.notes:
        click.echo(f"Note: {note}", err=True)
    click.echo(f"{custom.name}, a pack for {custom.game.name}. Its hash is {custom.hash}.")
    click.echo(_changes(custom))
    if trials:
        tried = list(try_pack(custom, trials))
        click.echo(f"Bots played {len(tried)} trial matches to the end, with no fault.")
        if all(result.reason == ROUND_LIMIT for bot, result in tried if bot == "standard"):
            click.echo(
                "Note: only the round limit ended the standard bot's matches. Can the pack be won?", err=True
            )
    click.echo(f"To play it: turnstream serve --content {shlex.quote(str(folder))}")


def _changes(custom: CustomPack) -> str:
    if custom.is_standard:
        return "It is the same as the standard pack."
    places = [str(row["place"]) for row in pack_changes(standard_pack(custom.game), custom.pack).rows]
    if not places:
        return "It differs from the standard pack only in its order."
    more = ", …" if len(places) > _CHANGES_SHOWN else "."
    shown = ", ".join(places[:_CHANGES_SHOWN])
    return f"It differs from the standard pack in {counted(len(places), 'place')}: {shown}{more}"

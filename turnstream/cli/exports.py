"""`turnstream export`, `verify` and `import`."""

import logging
import re
from pathlib import Path
from typing import BinaryIO

import click

from domain.contract.refusal import Refusal
from domain.pieces.words import counted
from events.exports.format import Export, ExportHeader, Unsound, read_export
from events.exports.importing import add_readers, import_match
from events.exports.verify import verify as verify_export
from events.log.loader import Loader
from projections.views.export import export_lines
from turnstream.cli.files import written_whole
from turnstream.cli.options import FOLDER, STORE, with_settings
from turnstream.cli.sql import file_faults, update_tables
from turnstream.launcher.serving import opened
from turnstream.settings import CannotRun, Settings
from turnstream.terminal import as_text

SHORTEST_RECEIPT = 10
"""As the audit page shows them."""


@click.command()
@click.argument("match_id", metavar="[MATCH]", required=False)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="A file, which only you can read, or - for standard output.",
)
@click.option(
    "--parquet",
    type=FOLDER,
    metavar="DIR",
    help="Write every match to Parquet tables in DIR, or bring them up to date.",
)
@with_settings(*STORE)
def export(settings: Settings, match_id: str | None, output: Path, parquet: Path | None) -> None:
    """Write a match as JSON Lines, or all as Parquet. Of a running match, only what a spectator may see."""
    if parquet and match_id is None:
        done = update_tables(settings, parquet)
        finished = counted(done.finished, "finished match", "finished matches")
        click.echo(f"Wrote {counted(done.events, 'event')} of {finished} and {done.running} running.")
        if done.failed:
            raise CannotRun(f"{done.failed} could not be read. The next export will try them again.")
        return
    if parquet or match_id is None:
        raise click.UsageError("Name one MATCH, or else give --parquet DIR for all of them.")
    with opened(settings) as parts:
        record = parts.loader.load(match_id).record
        lines = export_lines(parts.queries.matches.read(match_id, record.terms.host))
        with file_faults():
            if output == Path("-"):
                for line in lines:
                    click.echo(as_text(line.decode()).encode(), nl=False)
                return
            _check_replaceable(output, parts.loader)
            with written_whole(output.resolve()) as file:
                file.writelines(lines)


def _check_replaceable(path: Path, loader: Loader) -> None:
    if path.exists() and not path.is_file():
        raise CannotRun(f"{path} is not an ordinary file.")
    if path.exists() and path.stat().st_size:
        try:
            with path.open("rb") as file:
                earlier = read_export(file).header
        except Unsound as fault:
            raise CannotRun(f"{path} exists, and only an earlier export is replaced.") from fault
        # After a restore, the file may be the only record of the moves that were lost.
        if lost := _lacking(loader, earlier):
            raise CannotRun(f"{path} has {lost} that the server lacks. Name another file.")


def _lacking(loader: Loader, earlier: ExportHeader) -> str | None:
    """What of an export the store could not write again."""
    try:
        loaded = loader.load(earlier.match)
        if earlier.events < 1 or not loaded.holds(earlier.events, earlier.head):
            return "moves"
    except Refusal:
        return "a match"
    return (
        "a signature"
        if earlier.signature and loaded.record.imported and not loaded.secrets.signature
        else None
    )


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    metavar="HASH",
    help=f"A hash that must be in the chain, or at least its first {SHORTEST_RECEIPT} characters.",
)
@click.option("--key", metavar="HEX", help="The server's public key, which must have signed the export.")
def verify(file: BinaryIO, receipts: tuple[str, ...], key: str | None) -> None:
    """Audit an export, with no server. Exits 1 if it is not sound, naming the first bad event."""
    for receipt in receipts:
        if not re.fullmatch(rf"[0-9a-f]{{{SHORTEST_RECEIPT},64}}", receipt.strip().lower()):
            cause = f"{receipt[:70]!r} is too short, or is no hash. Give {SHORTEST_RECEIPT} to 64 hex digits."
            raise click.BadParameter(cause, param_hint="--receipt")
    try:
        found = _read(file)
        if not found.header.complete:
            raise CannotRun("It cannot be checked yet: the match was still running when it was exported.")
        verified, signature = verify_export(found), found.header.signature
        if key and not (signature and signature.key == key.strip().lower()):
            raise Unsound("It is not signed with that key.")
    except Unsound as fault:
        click.echo(f"Not sound. {fault}")
        raise SystemExit(1) from fault
    for receipt in receipts:
        if (seq := verified.seq_of(receipt)) is None:
            click.echo(
                f"Not sound. The receipt {receipt} is not in the chain: this is not the match you saw."
            )
            raise SystemExit(1)
        click.echo(f"The receipt {receipt[:12]} is the hash of event {seq}.")
    record = verified.local.match.record
    click.echo(f"Sound: match {record.id}, {record.version} events, {record.chances} rolls and draws.")
    if signature is None:
        click.echo("It is unsigned: nothing shows where it came from, and its names are not covered.")
    else:
        advice = "" if key else " Compare that with the server's key, on its audit page, or give it as --key."
        click.echo(f"Its events and names are signed with the key {signature.key}.{advice}")
    for caveat in verified.caveats:
        click.echo(caveat)


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--skip-rules", is_flag=True, help="Check only the chain, as for a failure saved by check-game."
)
@click.option(
    "--for",
    "logins",
    multiple=True,
    metavar="LOGIN",
    help="Who may open a private match. It can be repeated.",
)
@with_settings(*STORE)
def import_(settings: Settings, file: BinaryIO, skip_rules: bool, logins: tuple[str, ...]) -> None:
    """Verify an export, and load it as a match to replay and fork."""
    try:
        found = _read(file)
        verified = verify_export(found, check_rules=not skip_rules)
    except Unsound as fault:
        raise CannotRun(f"Nothing was imported. {fault}") from fault
    with opened(settings) as parts:
        readers = {login: parts.queries.accounts.with_login(login) for login in logins}
        if unknown := [login for login, account in readers.items() if account is None]:
            raise CannotRun(f"Nothing was imported. Nobody has the login {unknown[0][:70]!r}.")
        is_new = import_match(parts.loader, parts.writer, parts.packs, found, verified)
        if readers:
            add_readers(parts.log, found.header.match, [each.id for each in readers.values() if each])
        record = parts.loader.load(found.header.match).record
    click.echo(
        f"{'Imported' if is_new else 'Already here'}: open /matches/{found.header.match} on the server."
    )
    if record.imported and record.terms.visibility == "private" and not record.readers:
        click.echo("It is private. To let someone open it, import it again with --for LOGIN.")
    for caveat in verified.caveats:
        click.echo(caveat)


def _read(file: BinaryIO) -> Export:
    # If a game's rules fail on the file, the verdict gives the cause.
    logging.getLogger("domain").setLevel(logging.CRITICAL)
    return read_export(file)

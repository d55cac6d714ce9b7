"""`turnstream sql`."""

import hashlib
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec
from tqdm import tqdm

from projections.analytics.figure import csv_lines
from projections.analytics.tables.asking import database_for
from projections.analytics.tables.exporting import Exported, export_tables
from projections.analytics.tables.folder import BadFolder, Folder
from projections.analytics.tables.schema import quoted
from turnstream.cli.options import STORE, with_settings
from turnstream.settings import CannotRun, Settings

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

ROWS_SHOWN = 200
_ROWS_A_FETCH = 10_000
_encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")


@click.command()
@click.argument("query")
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Tables from `export --parquet` or `simulate --out`. Default: this server's, brought up to date.",
)
@click.option("--json", "style", flag_value="json", help="Print a list of rows, as objects.")
@click.option("--csv", "style", flag_value="csv", help="Print CSV.")
@with_settings(*STORE)
def sql(settings: Settings, query: str, source: Path | None, style: str | None) -> None:
    """Ask DuckDB about the history. Try "SHOW ALL TABLES". A QUERY of - is read from standard input."""
    query = sys.stdin.read() if query == "-" else query
    if not query.strip():
        raise click.UsageError("The query is empty.")
    with file_faults(), database_for(_folder(settings, source), query) as database:
        found = database.sql(query)
        if found is None:
            click.echo("[]\n" if style == "json" else "", nl=False)
        elif style:
            sys.stdout.writelines({"json": _as_json, "csv": _as_csv}[style](found))
        else:
            found.show(max_rows=ROWS_SHOWN, max_width=shutil.get_terminal_size((200, 0)).columns)


def update_tables(settings: Settings, path: Path) -> Exported:
    from turnstream.launcher.serving import opened

    with file_faults(), opened(settings) as parts:
        return export_tables(
            parts.engine.log, Folder(path), lambda ids: tqdm(ids, unit="match", disable=None)
        )


@contextmanager
def file_faults() -> Iterator[None]:
    """A wrong query, a full disk or a bad folder ends the command with its message, and no traceback."""
    import duckdb

    try:
        yield
    except BrokenPipeError:
        raise
    except (duckdb.Error, BadFolder, OSError) as error:
        raise CannotRun(str(error)) from error


def _folder(settings: Settings, source: Path | None) -> Folder | None:
    if source:
        folder = Folder(source)
        if not folder.is_ours and any(source.iterdir()):
            raise CannotRun(f"{source} holds no tables. `turnstream export --parquet DIR` writes them.")
        return folder
    if settings.redis_url:
        # Named after the address, so that two stores are never mixed in one folder.
        path = settings.data_dir / f"tables-{hashlib.sha256(settings.redis_url.encode()).hexdigest()[:8]}"
    elif settings.data_dir.exists() and any(settings.data_dir.iterdir()):
        path = settings.data_dir / "tables"
    else:
        click.echo(f"There is no history in {settings.data_dir} yet, so the tables are empty.", err=True)
        return None
    update_tables(settings, path)
    return Folder(path)


def _batches(found: "DuckDBPyRelation") -> Iterator[list[tuple[Any, ...]]]:
    # Python can only be handed a time with a zone through pytz, so those go as text.
    values = (
        f"#{place}{'::VARCHAR' if 'TIME ZONE' in str(kind) else ''} AS {quoted(name)}"
        for place, (name, kind) in enumerate(zip(found.columns, found.types, strict=True), 1)
    )
    if any("TIME ZONE" in str(kind) for kind in found.types):
        found = found.project(", ".join(values))
    while batch := found.fetchmany(_ROWS_A_FETCH):
        yield batch


def _as_json(found: "DuckDBPyRelation") -> Iterator[str]:
    names: dict[str, bool] = {}
    for name, kind in zip(found.columns, found.types, strict=True):
        while name in names:
            name += "_1"
        names[name] = str(kind) == "JSON"

    def record(row: tuple[Any, ...]) -> str:
        cells = zip(names.items(), row, strict=True)
        plain = {name: msgspec.Raw(cell) if is_json and cell else cell for (name, is_json), cell in cells}
        return _encoder.encode(plain).decode()

    before = "["
    for batch in _batches(found):
        yield before + ",\n".join(map(record, batch))
        before = ",\n"
    yield "[]\n" if before == "[" else "]\n"


def _as_csv(found: "DuckDBPyRelation") -> Iterator[str]:
    yield csv_lines([found.columns])
    yield from map(csv_lines, _batches(found))

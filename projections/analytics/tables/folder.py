"""A folder of Parquet tables, written a part at a time.

A part is a file in each table. It counts only once its file is in `matches`, which is put there last, so
whatever an interrupted writer left is ignored by readers and cleared by the next writer. A finished match
never changes, and is in one numbered part for good. Running matches are in parts that each export replaces.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from projections.analytics.tables.rows import Rows
from projections.analytics.tables.schema import (
    ENGINE,
    EVENT_KEY,
    TABLES,
    event_types,
    literal,
    quoted,
    schema_of,
    typed_select,
)

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

EVENTS_A_PART = 250_000
_MARKER, _FORMAT = "turnstream-tables.txt", "Turnstream tables, format 1\n"
_WORK = ".turnstream-work"
_SCHEMA_SIGN = ".event-types"
"""Marks a folder of event tables, so that other folders are never touched."""
_FINISHED, _RUNNING = "part", "running"


class BadFolder(Exception):
    pass


def connect(**settings: object) -> "DuckDBPyConnection":
    import duckdb

    # DuckDB would otherwise fetch an extension from the internet when a query names one.
    config = {"autoinstall_known_extensions": "false"} | {
        name: str(value) for name, value in settings.items()
    }
    database = duckdb.connect(config={**config})
    database.execute("SET enable_progress_bar = false")
    return database


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        marker = self.path / _MARKER
        if marker.is_file() and marker.read_text() not in (_FORMAT, ""):
            raise BadFolder(f"{path} was written by another version of Turnstream. Use a new folder.")
        if not marker.is_file() and any(self._files()):
            raise BadFolder(f"{path} holds Parquet files that Turnstream did not write. Use another folder.")

    @property
    def is_ours(self) -> bool:
        return (self.path / _MARKER).is_file()

    def parts(self) -> list[str]:
        return sorted(file.name for file in (self.path / "matches").glob("*.parquet") if _is_part(file))

    def schemas(self) -> list[str]:
        return [sign.parent.name for sign in self.path.glob(f"*/{_SCHEMA_SIGN}")]

    def event_tables(self, schema: str) -> list[str]:
        return [table.name for table in (self.path / schema).glob("*/") if table.is_dir()]

    def source(self, table: str) -> str | None:
        """SQL that reads a table, such as "events" or "engine/Rewound". None if it has no files."""
        files = [file for part in self.parts() if (file := self.path / table / part).is_file()]
        # An event type's columns may differ between parts, if its game changed in between.
        options = f"hive_partitioning = false, union_by_name = {table not in TABLES}"
        return f"read_parquet([{', '.join(map(_exact, files))}], {options})" if files else None

    @contextmanager
    def writing(
        self, replace_running: bool = False, events_a_part: int = EVENTS_A_PART
    ) -> Iterator["PartWriter"]:
        self.path.mkdir(parents=True, exist_ok=True)
        with (
            (self.path / _MARKER).open("a") as marker,
            ThreadPoolExecutor(1) as converter,
            ExitStack() as stack,
        ):
            try:
                fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BadFolder(f"Another command is writing to {self.path}.") from None
            if marker.tell() == 0:
                print(_FORMAT, end="", file=marker, flush=True)
            self._clear(replace_running)
            writer = PartWriter(self, converter, stack, events_a_part)
            yield writer
            writer.finish()
            shutil.rmtree(self.path / _WORK, ignore_errors=True)

    def _clear(self, running: bool) -> None:
        shutil.rmtree(self.path / _WORK, ignore_errors=True)
        for file in (self.path / "matches").glob(f"{_RUNNING}-*.parquet") if running else ():
            file.unlink()
        parts = set(self.parts())
        for file in self._files():
            if file.name not in parts:
                file.unlink()

    def _files(self) -> Iterator[Path]:
        tables = [*TABLES, *(f"{each}/{name}" for each in self.schemas() for name in self.event_tables(each))]
        return (file for table in tables for file in (self.path / table).glob("*.parquet") if _is_part(file))


def _is_part(file: Path) -> bool:
    kind, _, number = file.stem.partition("-")
    return kind in (_FINISHED, _RUNNING) and number.isdecimal()


def _exact(path: Path) -> str:
    """DuckDB reads a path as a glob, so its wildcards are escaped."""
    return literal("".join(f"[{letter}]" if letter in "[*?" else letter for letter in str(path)))


class _Draft:
    """The rows of one part, on their way to disk."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder, self.events = folder, 0
        folder.mkdir(parents=True)
        self._files = {table: (folder / f"{table}.jsonl").open("wb") for table in TABLES}
        stack.callback(self.close)

    def add(self, rows: Rows) -> None:
        self.events += rows.events
        for table, lines in rows.tables.items():
            self._files[table].write(lines)

    def close(self) -> None:
        for file in self._files.values():
            file.close()


class PartWriter:
    """One part is turned into Parquet, on another core, while the next is being drafted."""

    def __init__(
        self, folder: Folder, converter: ThreadPoolExecutor, stack: ExitStack, part_size: int
    ) -> None:
        self._folder, self._converter, self._stack, self._part_size = folder, converter, stack, part_size
        self._drafts: dict[bool, _Draft] = {}
        self._converting: Future[None] | None = None
        self._number = max((int(Path(part).stem.partition("-")[2]) for part in folder.parts()), default=0)
        self.held: set[str] = set()
        """The ids of the matches in the folder."""
        if source := folder.source("matches"):
            with connect() as database:
                self.held = {row[0] for row in database.execute(f"SELECT match_id FROM {source}").fetchall()}

    def add(self, rows: Rows) -> bool:
        """False if the match is there already."""
        if rows.match_id in self.held:
            return False
        self.held.add(rows.match_id)
        if rows.finished not in self._drafts:
            self._number += 1
            name = f"{_FINISHED if rows.finished else _RUNNING}-{self._number:06}"
            self._drafts[rows.finished] = _Draft(self._folder.path / _WORK / name, self._stack)
        self._drafts[rows.finished].add(rows)
        if self._drafts[rows.finished].events >= self._part_size:
            self._hand_over(self._drafts.pop(rows.finished))
        return True

    def finish(self) -> None:
        while self._drafts:
            self._hand_over(self._drafts.popitem()[1])
        self._wait()

    def _hand_over(self, draft: _Draft) -> None:
        draft.close()
        self._wait()
        self._converting = self._converter.submit(_convert, draft.folder, self._folder.path)

    def _wait(self) -> None:
        if self._converting:
            self._converting.result()


def _convert(draft: Path, root: Path) -> None:
    with connect(threads=1, memory_limit="256MB", temp_directory=draft / "spill") as database:

        def write(table: str, query: str) -> None:
            scratch, target = draft / "table.parquet", root / table / f"{draft.name}.parquet"
            database.execute(f"COPY ({query}) TO {literal(scratch)} (FORMAT parquet, COMPRESSION zstd)")
            with scratch.open("rb") as file:
                os.fsync(file.fileno())
            target.parent.mkdir(exist_ok=True)
            scratch.replace(target)

        database.execute(f"CREATE TABLE events AS {_drafted(draft, 'events')}")
        write("events", "FROM events")
        for owner, name, rows in _by_type(database):
            # `Hidden` and covers, in running matches, are not event types and get no table.
            if kind := event_types(owner).get(name):
                (root / schema_of(owner)).mkdir(exist_ok=True)
                (root / schema_of(owner) / _SCHEMA_SIGN).touch()
                write(f"{schema_of(owner)}/{name}", typed_select(kind, rows))
        for table in ("actions", "dice", "seats", "matches"):
            write(table, _drafted(draft, table))
    shutil.rmtree(draft)


def _by_type(database: "DuckDBPyConnection") -> Iterator[tuple[str, str, str]]:
    """Each event type's owner and name, and SQL for its rows. Sorting once beats a scan for each."""
    owner = f"if(type IN ({', '.join(map(literal, event_types(ENGINE)))}), '{ENGINE}', game)"
    columns = ", ".join(EVENT_KEY)
    database.execute(
        f"CREATE TABLE sorted AS SELECT {columns}, data FROM events ORDER BY type, {owner}, rowid"
    )
    kinds = f"SELECT type, {owner}, count(*) FROM events GROUP BY 1, 2 ORDER BY 1, 2"
    first = 0
    for name, found, count in database.execute(kinds).fetchall():
        yield found, name, f"(FROM sorted WHERE rowid BETWEEN {first} AND {first + count - 1})"
        first += count


def _drafted(draft: Path, table: str) -> str:
    columns = TABLES[table].items()
    kinds = ", ".join(f"{quoted(name)}: '{kind.replace('TIMESTAMP', 'BIGINT')}'" for name, kind in columns)
    values = (
        f"epoch_ms({quoted(name)}) AS {quoted(name)}" if kind == "TIMESTAMP" else quoted(name)
        for name, kind in columns
    )
    options = f"format = 'newline_delimited', hive_partitioning = false, columns = {{{kinds}}}"
    return f"SELECT {', '.join(values)} FROM read_json({_exact(draft / f'{table}.jsonl')}, {options})"

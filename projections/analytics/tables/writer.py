"""Adds matches to a folder, and keeps every file of a table in one layout.

A part that is out of date is retired, and its matches are written again: from the store if it has them,
and otherwise from the part's own rows.
"""

from collections.abc import Iterator, Set
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from domain.packs.source import Pack
from projections.analytics.pack_items import items_of
from projections.analytics.tables.converting import convert, write_whole
from projections.analytics.tables.folder import FINISHED, RUNNING, WHOLE, Folder, connect, number_of
from projections.analytics.tables.layout import has_current_layout
from projections.analytics.tables.retired import Retired
from projections.analytics.tables.rows import Rows
from projections.analytics.tables.schema import COMPONENTS, TABLES

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

EVENTS_A_PART = 250_000


@contextmanager
def writing(
    folder: Folder,
    in_store: Set[str] | None = None,
    events_a_part: int = EVENTS_A_PART,
    afresh: bool = False,
    removed: Set[str] = frozenset(),
) -> Iterator["PartWriter"]:
    """`in_store` has the ids of the store's matches, if the caller will add all those that are not held.

    A finished match that the store has lost stays in the tables, unless the operator has `removed` it.
    """
    with (
        folder.locked(),
        connect(threads=1) as database,
        ThreadPoolExecutor(1) as converter,
        ExitStack() as stack,
    ):
        for part in folder.parts():
            if (
                afresh
                or _is_out_of_date(database, folder, part, in_store)
                or _holds_any(database, folder, part, removed)
            ):
                folder.retire(part)
        retired = Retired(folder, database)
        writer = PartWriter(folder, retired, converter, stack, events_a_part)
        if source := folder.source("matches"):
            writer.held = {row[0] for row in database.execute(f"SELECT match_id FROM {source}").fetchall()}
        # A running match that the store no longer has is dropped.
        only_here = retired.ids if in_store is None else retired.finished - in_store - removed
        for rows in retired.matches(only_here - writer.held):
            writer.add(rows)
        yield writer
        for rows in retired.matches(set(in_store or ()) - writer.held):
            writer.add(rows)
        writer.finish()
        folder.delete_retired()


def _holds_any(database: "DuckDBPyConnection", folder: Folder, part: str, ids: Set[str]) -> bool:
    query = "SELECT 1 FROM read_parquet(?) WHERE list_contains(?, match_id)"
    return bool(ids and database.execute(query, [str(folder.file("matches", part)), list(ids)]).fetchone())


def _is_out_of_date(
    database: "DuckDBPyConnection", folder: Folder, part: str, in_store: Set[str] | None
) -> bool:
    if not has_current_layout(database, folder, part):
        return True
    if in_store is None:
        return False
    # Rows of format 1 that were written again without the store still lack what only the log knows.
    lacking = f"SELECT match_id FROM {folder.source('matches', [part])} WHERE rules_versions IS NULL"
    return part.startswith(RUNNING) or any(row[0] in in_store for row in database.execute(lacking).fetchall())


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
        self,
        folder: Folder,
        retired: Retired,
        converter: ThreadPoolExecutor,
        stack: ExitStack,
        part_size: int,
    ) -> None:
        self._folder, self._converter, self._stack, self._part_size = folder, converter, stack, part_size
        self._drafts: dict[tuple[bool, bool], _Draft] = {}
        self._converting: Future[None] | None = None
        self._number = max(map(number_of, [*folder.parts(), *folder.retired()]), default=0)
        self.retired = retired
        self.held: set[str] = set()
        """The ids of the matches that need no writing."""

    def add(self, rows: Rows) -> bool:
        """False if the match is there already."""
        if rows.match_id in self.held:
            return False
        self.held.add(rows.match_id)
        # Matches that will be written again are kept apart, so that the others need not be.
        kind = rows.finished, rows.complete
        if kind not in self._drafts:
            self._number += 1
            name = f"{FINISHED if rows.finished else RUNNING}-{self._number:06}"
            self._drafts[kind] = _Draft(self._folder.work / name, self._stack)
        self._drafts[kind].add(rows)
        if self._drafts[kind].events >= self._part_size:
            self._hand_over(self._drafts.pop(kind))
        return True

    def add_pack(self, game: str, content: str, pack: Pack) -> None:
        if not self._folder.file("components", name := f"{WHOLE}-{content}").exists():
            rows = [("pack", None, None, pack), *items_of(pack)]
            write_whole(self._folder, "components", name, COMPONENTS, ((content, game, *row) for row in rows))

    def finish(self) -> None:
        while self._drafts:
            self._hand_over(self._drafts.popitem()[1])
        self._wait()

    def _hand_over(self, draft: _Draft) -> None:
        draft.close()
        self._wait()
        self._converting = self._converter.submit(convert, draft.folder, self._folder)

    def _wait(self) -> None:
        if self._converting:
            self._converting.result()

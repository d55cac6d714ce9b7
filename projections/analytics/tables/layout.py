"""A part's layout: the columns and schema versions that it was written with. It is in its `matches` file."""

import hashlib
import inspect
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from domain.contract.event import AnyEvent
from projections.analytics.tables.folder import Folder, exact
from projections.analytics.tables.schema import TABLES, event_types, literal, typed_select

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

UNREAD = "unread"
_KEY = "turnstream_layout"


def _digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:16]


def layout_of_type(owner: str, name: str) -> str | None:
    """None if the installed code has no such event type."""
    kind = event_types(owner).get(name)
    return _digest(kind.schema_version, typed_select(kind, "events"), *_upcasting(kind)) if kind else None


def _upcasting(kind: type[AnyEvent]) -> list[str]:
    """The source of the upcasters' modules, since correcting one changes rows but no schema version."""
    modules = (inspect.getmodule(each) for each in kind.upcasters.values())
    return [inspect.getsource(module) for module in modules if module]


class Layout(Struct, frozen=True):
    columns: str
    types: list[tuple[str, str, str | None]]
    """Each event type's owner, name and layout, or UNREAD if some of its events could not be read."""

    @classmethod
    def of(cls, types: list[tuple[str, str, str | None]]) -> "Layout":
        return cls(_digest(TABLES), types)

    @property
    def is_current(self) -> bool:
        """Nothing would be gained by writing a missing game's events again."""
        return self.columns == _digest(TABLES) and all(
            written == layout_of_type(owner, name)
            for owner, name, written in self.types
            if event_types(owner)
        )

    def as_option(self) -> str:
        """For DuckDB's COPY."""
        return f"KV_METADATA {{{_KEY}: {literal(msgspec.json.encode(self).decode())}}}"


def has_current_layout(database: "DuckDBPyConnection", folder: Folder, part: str) -> bool:
    file = exact(folder.file("matches", part))
    found = database.execute(f"SELECT value FROM parquet_kv_metadata({file}) WHERE key = '{_KEY}'").fetchone()
    return found is not None and msgspec.json.decode(found[0], type=Layout).is_current

"""The values in a pack's files, each with its location, so that an error can name the place."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

Pack = dict[str, Any]
KeyPath = tuple[str | int, ...]
"""The keys and indices that lead to a value."""

MANIFEST = "turnstream.toml"
MAX_BYTES = 2**20
MAX_FILES = 100
MAX_DEPTH = 20
MAX_ENTRIES = 2000
MAX_TEXT = 2000
TOO_LARGE = "is too large: a number may have at most 15 digits."


class BadPack(ValueError):
    pass


class Location(NamedTuple):
    """A file, with a line or, for a value in TOML, the path of its key."""

    file: str
    line: int | None = None
    key_path: KeyPath = ()

    def __str__(self) -> str:
        if self.key_path:
            # Entries count from 1, as they do in a sheet's columns.
            steps = (f"[{key + 1}]" if isinstance(key, int) else f".{key:.60}" for key in self.key_path)
            return f"{self.file}, {''.join(steps)[1:200]}"
        return f"{self.file}, line {self.line}" if self.line else self.file

    def inside(self, key: str | int) -> "Location":
        return Location(self.file, key_path=(*self.key_path, key))

    def error(self, cause: str) -> BadPack:
        return BadPack(f"{self}: {cause}")


class Cell(str):
    """A spreadsheet's text, whose meaning depends on the type that the game expects there."""


@dataclass
class Node:
    value: Any
    """A dict or a list of nodes, a cell, or one of TOML's plain values."""
    location: Location
    column: str = ""
    """The column of a sheet that holds it, such as `effects.1.kind`."""
    columns: frozenset[str] = frozenset()
    """If it is a whole sheet, every key that its header names, normalised."""

    def error(self, complaint: str) -> BadPack:
        if self.location.key_path:
            return self.location.error(complaint)
        subject = f"`{self.column:.60}`" if self.column else "this entry"
        return self.location.error(f"{subject} {complaint}")


def normalised(name: object) -> str:
    """Only the letters and digits, in lower case, so that `Miss turn` equals `miss_turn`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", str(name)[:MAX_TEXT]).casefold()))


def matching_name(typed: object, known: Iterable[Any]) -> Any:
    """The known name that equals the typed one, exactly or when normalised. None unless there is just one."""
    names = list(known)
    if isinstance(typed, str) and typed in names:
        return names[names.index(typed)]
    found = [name for name in names if str(name) == str(typed)]
    if not found and (wanted := normalised(typed)):
        # Numbers are left out: -1 and 1 are equal when normalised.
        found = [name for name in names if isinstance(name, str) and normalised(name) == wanted]
    return found[0] if len(found) == 1 else None


def suggestion(typed: object, known: Iterable[object]) -> str:
    names = [str(name) for name in known]
    for close in get_close_matches(str(typed)[:60].lower(), names, 1, 0.7):
        return f"Did you mean `{close}`?"
    return f"Use one of: {', '.join(names)}." if names else "None is needed."


def quoted(value: object) -> str:
    """The value, shortened for a message."""
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    text = text if len(text) <= 40 else f"{text[:40]}…"
    return repr(text) if isinstance(value, str) else text

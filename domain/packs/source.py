"""What a pack's files say, with where they say it, so that a fault can name its file and line."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

Pack = dict[str, Any]
Route = tuple[str | int, ...]
"""The keys and indices that lead to a value."""

MAX_BYTES = 2**20
MAX_FILES = 100
MAX_DEPTH = 20
MAX_ENTRIES = 2000
MAX_TEXT = 2000


class BadPack(ValueError):
    pass


class Spot(NamedTuple):
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def fault(self, cause: str) -> BadPack:
        return BadPack(f"{self}: {cause}")


class Cell(str):
    """A spreadsheet's text, whose meaning depends on the type that the game expects there."""


@dataclass
class Node:
    value: Any
    """A dict or a list of nodes, a cell, or one of TOML's plain values."""
    spot: Spot
    name: str = ""
    """Its key or column, for messages."""

    def fault(self, complaint: str) -> BadPack:
        return self.spot.fault(f"`{self.name:.60}` {complaint}" if self.name else f"this entry {complaint}")


def folded(name: object) -> str:
    """A key or a choice, less its letter case and whatever parts its words."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", str(name)[:MAX_TEXT]).casefold()))


def spelled(typed: object, known: Iterable[Any]) -> Any:
    """The one known name that was meant, or None."""
    names = list(known)
    if isinstance(typed, str) and typed in names:
        return names[names.index(typed)]
    found = [name for name in names if str(name) == str(typed)]
    if not found and (wanted := folded(typed)):
        # Letters alone would take -1 for 1.
        found = [name for name in names if isinstance(name, str) and folded(name) == wanted]
    return found[0] if len(found) == 1 else None


def hint(typed: object, known: Iterable[object]) -> str:
    names = [str(name) for name in known]
    for close in get_close_matches(str(typed)[:60].lower(), names, 1, 0.7):
        return f"Did you mean `{close}`?"
    return f"Use one of: {', '.join(names)}." if names else "None is needed."


def shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    text = text if len(text) <= 40 else f"{text[:40]}…"
    return repr(text) if isinstance(value, str) else text

"""Brings stored data up to today's schema. Events, content and options all do it in this way.

A type sets `schema_version`, and `upcasters`: for each older version, a function from that version's data
to the next one's. A version that only added fields with defaults needs none.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

Upcaster = Callable[[dict[str, Any]], dict[str, Any]]


def schema_version_of(kind: type) -> int:
    version = getattr(kind, "schema_version", 1)
    return version if isinstance(version, int) else 1


def upcast(stored: dict[str, Any], version: int, kind: type) -> dict[str, Any]:
    """An upcaster gets a copy, which it may change."""
    latest = schema_version_of(kind)
    if not 1 <= version <= latest:
        raise ValueError(f"it has schema version {version}, and the installed code knows 1 to {latest}")
    data = deepcopy(stored) if version < latest else stored
    for old in range(version, latest):
        if upcaster := getattr(kind, "upcasters", {}).get(old):
            data = upcaster(data)
    return data

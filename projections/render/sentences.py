"""Joins sentences about one player, so that a turn takes fewer lines."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from domain.pieces.words import listed

_HAS_PARTS = re.compile(r" (and|at|for|from|on|to|twice|times)\b")
"""After such an object, "and" would seem to add to its last part."""


class _Clause(NamedTuple):
    name: str
    """Empty for a sentence of another shape, which stays as it is."""
    verb: str
    rest: str


def joined(sentences: Sequence[str], names: Sequence[str], is_in_order: bool = True) -> str:
    """Such as "Ada plays Slingshot and Drift, then absorbs 8 mass."."""
    told: list[str] = []
    for name, run in groupby((_clause(each, names) for each in sentences), lambda each: each.name):
        if not name:
            told += [each.rest for each in run]
            continue
        by_verb = groupby(run, lambda each: each.verb)
        clauses = [verb + _together(each.rest for each in alike) for verb, alike in by_verb]
        is_short = is_in_order and len(clauses) == 2 and "," not in clauses[0]
        told.append(f"{name} {(', then ' if is_short else '; ').join(clauses)}.")
    return " ".join(told)


def _together(objects: Iterable[str]) -> str:
    """Each begins with what follows its verb: a space, a colon, or nothing."""
    runs = [(text, len(list(alike))) for text, alike in groupby(objects)]
    first, *others = (text + {1: "", 2: " twice"}.get(count, f" {count} times") for text, count in runs)
    items = [first, *filter(None, (each.lstrip(": ") for each in others))]
    return ", then ".join(items) if any(map(_HAS_PARTS.search, items)) else listed(items)


def _clause(sentence: str, names: Sequence[str]) -> _Clause:
    name = max((each for each in names if sentence.startswith(f"{each} ")), key=len, default="")
    found = name and re.fullmatch(
        r"([a-z]+s(?: (?:back|off|on|out|over|up)(?= ))?)\b([^.!]*)\.", sentence.removeprefix(f"{name} ")
    )
    return _Clause(name, found[1], found[2]) if found else _Clause("", "", sentence)

"""A deck saved by a spreadsheet: a row of column names, then a card a row."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import NamedTuple

from domain.packs.cells import is_spreadsheet_error, unescape_cell
from domain.packs.converter import Converter
from domain.packs.shapes import Shape, fields_of, needed_columns
from domain.packs.source import (
    MAX_DEPTH,
    MAX_ENTRIES,
    MAX_TEXT,
    BadPack,
    Cell,
    Location,
    Node,
    matching_name,
    normalised,
    quoted,
    suggestion,
)

MAX_COLUMNS = 500
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_COMMENT = "#"
_NOTES = ("note", "notes", "remark", "remarks", "comment", "comments")
_INVISIBLE_ENDS = " \t\n\u2009\u202f\u3000\u200b\u200e\u200f\u2060"


class _Row(NamedTuple):
    location: Location
    cells: list[str]


def read_sheet(file: str, text: str, deck: str, shape: Shape, is_older: bool = False) -> Node:
    """The sheet of an older pack may have other columns than `shape` has now."""
    delimiter, above = _find_header(file, text, shape)
    rows = _rows(file, text, delimiter)
    titles, header = list(islice(rows, above)), next(rows)
    columns, cards = _columns(header), []
    for title in titles:
        is_as_full = is_older and sum(map(bool, title.cells)) > max(1, len(columns) // 2)
        if is_as_full or _is_card(title, header, columns, shape):
            raise title.location.error(
                f"this card stands above the column names, on line {header.location.line}."
            )
    for row in rows:
        is_comment = row.cells[0].startswith(f"{_COMMENT} ") and not any(row.cells[1:])
        if (
            not is_comment
            and row.cells != header.cells
            and (card := _card(row, header, columns, shape, is_older)).value
        ):
            cards.append(card)
        if len(cards) > MAX_ENTRIES:
            raise row.location.error(f"a deck may have at most {MAX_ENTRIES:,} rows.")
    named = {normalised(keys[0]) for keys in columns if not keys[0].startswith(_COMMENT)}
    for key in () if is_older else needed_columns(shape):
        if normalised(key) not in named:
            raise header.location.error(f"there is no column `{key}`.")
    return Node(cards, Location(file), deck, frozenset(map(normalised, chain.from_iterable(columns))))


def _rows(file: str, text: str, delimiter: str) -> Iterator[_Row]:
    """The rows that are not blank, each with the line that it starts on."""
    # Spaces after a closing quote are padding, but the strict reader would refuse them.
    field = rf'(?:^|(?<=[{delimiter}])) *+("(?:[^"]|"")*+") *+(?=[{delimiter}]|$)'
    unpadded = re.sub(field, r"\1", text, flags=re.MULTILINE)
    reader, line = csv.reader(io.StringIO(unpadded), delimiter=delimiter, strict=True), 1
    try:
        for saved in reader:
            cells = [cell.replace("\u00a0", " ").strip(_INVISIBLE_ENDS) for cell in saved]
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > MAX_COLUMNS:
                raise Location(file, line).error(f"a row may have at most {MAX_COLUMNS} cells.")
            if cells:
                yield _Row(Location(file, line), cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"a cell is too long: a text may have at most {MAX_TEXT:,} characters."
            if "limit" in str(error)
            else 'a quote is not closed, or the file is cut short. Inside quotes, write a quote twice: "".'
        )
        raise Location(file, line).error(cause) from error


def _find_header(file: str, text: str, shape: Shape) -> tuple[str, int]:
    """The delimiter, and the number of rows above the header: the row with the most known column names.

    If none is known, as for a deck that has been renamed, it is the first of the fullest rows.
    """
    known, best, found, faults = set(map(normalised, fields_of(shape))), 0, None, []
    for delimiter in _DELIMITERS:
        try:
            for above, row in enumerate(islice(_rows(file, text, delimiter), _ROWS_ABOVE_HEADER)):
                score = len({normalised(cell[:100].partition(".")[0]) for cell in row.cells} & known)
                if not known:
                    score = sum(map(bool, row.cells))
                if score > best:
                    best, found = score, (delimiter, above)
        except BadPack as fault:
            faults.append(fault)
    if found and (best > 1 or not faults):
        return found
    names = ", ".join(fields_of(shape))
    raise faults[0] if faults else Location(file, 1).error(f"no row names the columns, which are: {names}.")


def _columns(header: _Row) -> list[list[str]]:
    """Each column's keys: `effects.1.kind` is the kind of the first effect."""
    columns: list[list[str]] = []
    seen: set[tuple[str, ...]] = set()
    spellings: dict[tuple[str, ...], str] = {}
    for name in header.cells:
        keys = [key.strip() for key in unescape_cell(name).split(".")]
        if len(keys) > MAX_DEPTH:
            raise header.location.error(f"the column {quoted(name)} nests more than {MAX_DEPTH} deep.")
        if name and not name.startswith(_COMMENT):
            if tuple(map(normalised, keys)) in seen:
                raise header.location.error(f"two columns are named {quoted(name)}.")
            seen.add(plain := tuple(map(normalised, keys)))
            keys = [spellings.setdefault(plain[:depth], key) for depth, key in enumerate(keys, 1)]
        columns.append(keys)
    return columns


def _card(row: _Row, header: _Row, columns: list[list[str]], shape: Shape, is_older: bool = False) -> Node:
    card, fields = Node({}, row.location), fields_of(shape)
    for number, (cell, keys) in enumerate(zip(row.cells, chain(columns, repeat([])), strict=False), 1):
        name = ".".join(keys)
        if not cell or name.startswith(_COMMENT):
            continue
        if not name:
            raise row.location.error(
                f"{quoted(cell)} is in column {number}, which has no name. "
                "A text that holds the separator needs quotes around it."
            )
        if matching_name(keys[0], fields) is None:
            if normalised(name) in _NOTES:
                continue
            if not is_older:
                advice = f"{suggestion(keys[0], fields)} Begin a column of your own notes with {_COMMENT}."
                raise header.location.error(f"the column {quoted(name)} is not known. {advice}")
        leaf = Node(Cell(unescape_cell(cell) if len(cell) <= MAX_TEXT + 1 else cell), row.location, name)
        if is_spreadsheet_error(cell):
            raise leaf.error(f"holds the spreadsheet's error {cell}. Type an apostrophe before a leading =.")
        _put(card, keys, leaf)
    return card


def _put(card: Node, keys: list[str], leaf: Node) -> None:
    node = card
    for depth, key in enumerate(keys, 1):
        new = leaf if depth == len(keys) else Node({}, leaf.location, ".".join(keys[:depth]))
        node = node.value.setdefault(key, new)
        if node is not new and (new is leaf or isinstance(node.value, Cell)):
            raise leaf.error(f"and another column both give `{node.column}`.")


def _is_card(row: _Row, header: _Row, columns: list[list[str]], shape: Shape) -> bool:
    """Sorting a sheet can move cards above the header. They must not be skipped as titles."""
    with suppress(BadPack):
        return sum(map(bool, row.cells)) > 1 and bool(
            Converter([]).convert(_card(row, header, columns, shape), shape)
        )
    return False

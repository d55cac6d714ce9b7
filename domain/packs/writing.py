"""A game's standard pack as files to edit."""

import csv
import io
import tomllib
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import tomli_w

from domain.codec import to_data
from domain.contract.game import AnyGame
from domain.contract.upcasting import schema_version_of
from domain.packs.cells import escape_cell
from domain.packs.content import content_of, standard_content, standard_pack
from domain.packs.converter import LIST_SEPARATORS
from domain.packs.decoding import decode
from domain.packs.folder import files_in, read_files
from domain.packs.shapes import Shape, deck_name, decks_of, fields_of, shape_of
from domain.packs.source import MANIFEST, BadPack, KeyPath

Files = dict[str, bytes]


def standard_files(game: type[AnyGame], name: str, sheets: bool) -> Files:
    """The game's own files, with their comments. With `sheets`, decks become CSV files where they can."""
    files = {path.name: path.read_bytes() for path in files_in(game.folder / "content")}
    if sheets:
        files = _with_sheets(game, files, list(decks_of(shape_of(game.content_type)).items()))
    manifest = (
        "# Players see `name` when they choose a pack.\n"
        + tomli_w.dumps({"game": game.id, "name": name})
        + "# Leave this as it is: it says how to read these files after an upgrade.\n"
        + tomli_w.dumps({"content_version": schema_version_of(game.content_type)})
    )
    return files | {MANIFEST: manifest.encode()}


def _with_sheets(game: type[AnyGame], files: Files, decks: list[tuple[KeyPath, Shape]]) -> Files:
    changed = files
    for key_path, row in decks:
        cards = _value_at(standard_pack(game), key_path)
        if cards and (rest := _without_deck(changed, key_path)) != changed:
            changed = rest | {f"{deck_name(key_path)}.csv": as_sheet(cards, row)}
    if _is_standard(game, changed):
        return changed
    for deck in decks if len(decks) > 1 else ():
        files = _with_sheets(game, files, [deck])
    return files


def as_sheet(cards: list[dict[str, Any]], shape: Shape) -> bytes:
    """The cards as CSV, with the byte order mark that Excel needs to read UTF-8."""
    rows = [dict(_cells(card, ())) for card in cards]
    columns = _in_order([key_path for row in rows for key_path in row], list(fields_of(shape)))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(escape_cell(deck_name(column)) for column in columns)
    writer.writerows([row.get(column, "") for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cells(value: object, key_path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    match value:
        case dict():
            for key, part in value.items():
                yield from _cells(part, (*key_path, key))
        case list() if any(
            isinstance(part, dict | list) or LIST_SEPARATORS.search(str(part)) for part in value
        ):
            for number, part in enumerate(value, 1):
                yield from _cells(part, (*key_path, number))
        case [int(only)]:
            yield from _cells(only, key_path)
        case list():
            yield key_path, escape_cell(", ".join(map(str, value)))
        case bool():
            yield key_path, str(value).upper()
        case int():
            yield key_path, str(value)
        case _:
            yield key_path, escape_cell(str(value))


def _in_order(key_paths: list[KeyPath], fields: list[str]) -> list[KeyPath]:
    """The columns in the order of the type's fields, with the parts of each field together."""
    first: dict[KeyPath, int] = {(field,): number for number, field in enumerate(fields)}
    for key_path in key_paths:
        for length in range(1, len(key_path) + 1):
            first.setdefault(key_path[:length], len(first))
    return sorted(set(key_paths), key=lambda keys: [first[keys[: n + 1]] for n in range(len(keys))])


def _value_at(data: Any, key_path: KeyPath) -> Any:
    for key in key_path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _without_deck(files: Files, key_path: KeyPath) -> Files:
    for name in filter(_is_toml, files):
        text = decode(name, files[name])
        tables = tomllib.loads(text) if str(key_path[-1]) in text else {}
        if _value_at(tables, key_path) is not None:
            del _value_at(tables, key_path[:-1])[key_path[-1]]
            heading = "".join(takewhile(lambda line: line.startswith("#"), text.splitlines(keepends=True)))
            others = {other: saved for other, saved in files.items() if other != name}
            return others | ({name: (heading + tomli_w.dumps(tables)).encode()} if tables else {})
    return files


def _is_toml(name: str) -> bool:
    return name.lower().endswith(".toml")


def _is_standard(game: type[AnyGame], files: Files) -> bool:
    """Whether the files read back unchanged. A sheet cannot hold a text that ends in a space, for one."""
    parts = {name: saved for name, saved in files.items() if name.lower().endswith((".toml", ".csv", ".tsv"))}
    try:
        pack = read_files(parts, game.content_type, "utf-8", game.id).pack
    except BadPack:
        return False
    return bool(to_data(content_of(game, pack)) == to_data(standard_content(game)))

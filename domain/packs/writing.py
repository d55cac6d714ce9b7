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
from domain.packs.cells import guarded
from domain.packs.content import content_of, standard_content, standard_pack
from domain.packs.decoding import decode
from domain.packs.folder import MANIFEST, files_in, read_files
from domain.packs.shapes import Shape, deck_name, decks_of, fields_of, shape_of
from domain.packs.source import BadPack, Route
from domain.packs.values import LIST_SEPARATORS

Files = dict[str, bytes]


def standard_files(game: type[AnyGame], name: str, sheets: bool) -> Files:
    """The game's own files, comments and all. With `sheets`, each deck that a sheet can hold is one."""
    files = {path.name: path.read_bytes() for path in files_in(game.folder / "content")}
    if sheets:
        files = _with_sheets(game, files, list(decks_of(shape_of(game.content_type)).items()))
    manifest = "# Players see `name` when they choose a pack.\n" + tomli_w.dumps(
        {"game": game.id, "name": name}
    )
    return files | {MANIFEST: manifest.encode()}


def _with_sheets(game: type[AnyGame], files: Files, decks: list[tuple[Route, Shape]]) -> Files:
    changed = files
    for route, row in decks:
        cards = _at(standard_pack(game), route)
        if cards and (rest := _without_deck(changed, route)) != changed:
            changed = rest | {f"{deck_name(route)}.csv": as_sheet(cards, row)}
    if _is_standard(game, changed):
        return changed
    for deck in decks if len(decks) > 1 else ():
        files = _with_sheets(game, files, [deck])
    return files


def as_sheet(cards: list[dict[str, Any]], shape: Shape) -> bytes:
    """With a BOM, which is how Excel knows UTF-8."""
    rows = [dict(_cells(card, ())) for card in cards]
    columns = _in_order([route for row in rows for route in row], list(fields_of(shape)))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(guarded(deck_name(column)) for column in columns)
    writer.writerows([row.get(column, "") for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cells(value: object, route: Route) -> Iterator[tuple[Route, str]]:
    match value:
        case dict():
            for key, part in value.items():
                yield from _cells(part, (*route, key))
        case list() if any(
            isinstance(part, dict | list) or LIST_SEPARATORS.search(str(part)) for part in value
        ):
            for number, part in enumerate(value, 1):
                yield from _cells(part, (*route, number))
        case [int(only)]:
            yield from _cells(only, route)
        case list():
            yield route, guarded(", ".join(map(str, value)))
        case bool():
            yield route, str(value).upper()
        case int():
            yield route, str(value)
        case _:
            yield route, guarded(str(value))


def _in_order(routes: list[Route], fields: list[str]) -> list[Route]:
    """In the order of the type's fields, with the parts of each together."""
    first: dict[Route, int] = {(field,): number for number, field in enumerate(fields)}
    for route in routes:
        for length in range(1, len(route) + 1):
            first.setdefault(route[:length], len(first))
    return sorted(set(routes), key=lambda route: [first[route[: n + 1]] for n in range(len(route))])


def _at(data: Any, route: Route) -> Any:
    for key in route:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _without_deck(files: Files, route: Route) -> Files:
    for name in filter(_is_toml, files):
        text = decode(name, files[name], None, [])
        tables = tomllib.loads(text) if str(route[-1]) in text else {}
        if _at(tables, route) is not None:
            del _at(tables, route[:-1])[route[-1]]
            heading = "".join(takewhile(lambda line: line.startswith("#"), text.splitlines(keepends=True)))
            others = {other: saved for other, saved in files.items() if other != name}
            return others | ({name: (heading + tomli_w.dumps(tables)).encode()} if tables else {})
    return files


def _is_toml(name: str) -> bool:
    return name.lower().endswith(".toml")


def _is_standard(game: type[AnyGame], files: Files) -> bool:
    """A sheet cannot hold everything, such as a text that ends in a space."""
    parts = {name: saved for name, saved in files.items() if name.lower().endswith((".toml", ".csv", ".tsv"))}
    try:
        pack = read_files(parts, game.content_type, None, game.id).pack
    except BadPack:
        return False
    return bool(to_data(content_of(game, pack)) == to_data(standard_content(game)))

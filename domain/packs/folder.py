"""A folder's TOML files and sheets, read as one table and checked against a game's content type."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from domain.codec import from_data
from domain.packs.converter import Converter
from domain.packs.decoding import decode
from domain.packs.shapes import deck_name, decks_of, shape_of
from domain.packs.sheet import read_sheet
from domain.packs.source import (
    MANIFEST,
    MAX_BYTES,
    MAX_FILES,
    BadPack,
    KeyPath,
    Location,
    Node,
    Pack,
    matching_name,
    suggestion,
)
from domain.packs.toml_file import read_toml

_SHEETS = (".csv", ".tsv")
_UNICODE_SHEET = ".txt"
"""Excel's suffix for a UTF-16 sheet. Such a file is read only if it is named after a deck."""
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


@dataclass
class ReadPack:
    pack: Pack
    notes: list[str] = field(default_factory=list)
    """Warnings: what is allowed, but may not be what the author meant."""


ReadOlder = Callable[[Node], ReadPack]
"""Upcasts and checks the files of a pack that was written for an older content type."""


def files_in(folder: Path) -> list[Path]:
    """The folder's files, without hidden ones or editors' locks and backups."""
    try:
        found = [
            path
            for path in folder.iterdir()
            if not path.name.startswith((".", "~")) and path.name.lower() not in _SYSTEM_FILES
            if not path.name.endswith("~") and not path.is_dir()
        ]
    except OSError as error:
        raise BadPack(f"The folder {folder} cannot be read: {error.strerror}.") from error
    if len(found) > MAX_FILES:
        raise BadPack(f"The folder {folder} has {len(found)} files. A pack may have at most {MAX_FILES}.")
    return sorted(found)


def read_limited(path: Path, bytes_left: int = MAX_BYTES) -> bytes:
    try:
        if not path.is_file():
            raise Location(path.name).error("this is not an ordinary file.")
        with path.open("rb") as file:
            saved = file.read(bytes_left + 1)
    except OSError as error:
        raise Location(path.name).error(f"it cannot be read: {error.strerror}.") from error
    if len(saved) > bytes_left:
        raise Location(path.name).error(f"a pack's files may hold at most {MAX_BYTES // 2**20} MB together.")
    return saved


def read_folder(
    folder: Path, content_type: Any, encoding: str = "utf-8", read_older: ReadOlder | None = None
) -> ReadPack:
    files, bytes_left = {}, MAX_BYTES
    decks, unread = [deck_name(key_path) for key_path in decks_of(shape_of(content_type))], []
    for path in files_in(folder):
        suffix = path.suffix.lower()
        if path.name.lower() == MANIFEST:
            continue
        if suffix in (".toml", *_SHEETS) or (suffix == _UNICODE_SHEET and matching_name(path.stem, decks)):
            files[path.name] = read_limited(path, bytes_left)
            bytes_left -= len(files[path.name])
        else:
            unread.append(f"{path.name} is not read: a pack's files end in .toml or .csv.")
    try:
        reading = read_files(files, content_type, encoding, str(folder), read_older)
    except BadPack as fault:
        if files and not str(fault).startswith(str(folder)):
            raise
        cause = str(fault) if files else f"{folder} holds no .toml files, and no .csv files."
        raise BadPack(" ".join([cause, *unread[:5]])) from fault
    reading.notes += unread
    return reading


def read_files(
    files: dict[str, bytes], content_type: Any, encoding: str, title: str, read_older: ReadOlder | None = None
) -> ReadPack:
    shape, root = shape_of(content_type), Node({}, Location(title))
    decks = {deck_name(key_path): (key_path, row) for key_path, row in decks_of(shape).items()}
    for name, saved in files.items():
        if name.lower().endswith(".toml"):
            _merge(root.value, read_toml(name, decode(name, saved, encoding)))
            continue
        stem = Path(name).stem
        if deck := matching_name(stem, decks):
            key_path, row = decks[deck]
        elif read_older:
            deck, key_path, row = stem, tuple(stem.lower().split(".")), inspect.AnyType()
        else:
            advice = suggestion(name, [f"{deck}.csv" for deck in decks]) if decks else "This game has none."
            raise Location(name).error(f"a sheet must be named after a deck. {advice}")
        sheet = read_sheet(name, decode(name, saved, encoding), deck, row, is_older=bool(read_older))
        _merge(root.value, _nested(key_path, sheet))
    return read_older(root) if read_older else checked(root, content_type)


def checked(root: Node, content_type: Any) -> ReadPack:
    notes: list[str] = []
    converter = Converter(notes)
    pack: Pack = converter.convert(root, shape_of(content_type))
    try:
        from_data(pack, content_type)
    except msgspec.ValidationError as error:
        raise _locate_error(str(error), converter, root) from error
    except Exception as error:
        raise root.location.error(f"the game's check of its content failed with {error!r:.200}.") from error
    return ReadPack(pack, notes)


def _nested(key_path: KeyPath, node: Node) -> dict[str, Node]:
    *outer, key = map(str, key_path)
    return _nested(tuple(outer), Node({key: node}, node.location, ".".join(outer))) if outer else {key: node}


def _merge(whole: dict[str, Node], more: dict[str, Node]) -> None:
    for key, node in more.items():
        earlier = whole.setdefault(key, node)
        if earlier is node:
            continue
        if not (isinstance(earlier.value, dict) and isinstance(node.value, dict)):
            raise node.error(f"is already in another file of the pack: {earlier.location}. Keep one of them.")
        _merge(earlier.value, node.value)
        if node.location.key_path and not earlier.location.key_path:
            earlier.location = node.location


def _locate_error(message: str, converter: Converter, root: Node) -> BadPack:
    """A game's own check gives at most a record's path, so find the place by an id in its message."""
    cause, _, place = message.partition(" - at `$")
    key_path: KeyPath = tuple(
        key or int(index) for key, index in re.findall(r"\.([^.\[`]+)|\[(\d+)\]", place)
    )
    while key_path not in converter.nodes:
        key_path = key_path[:-1]
    locations = [converter.nodes[key_path].location]
    if not any(isinstance(step, int) for step in key_path):
        words = re.sub(r"[:,.]?[\s'`]+", " ", f" {cause} ")
        ids = [text for text in converter.texts if text and f" {text} " in words]
        keys = [
            node.location
            for key, node in root.value.items()
            if node.value == [] or re.search(rf" {re.escape(key.removesuffix('s'))}s? ", words.lower())
        ]
        # The rarest id is the likeliest to be a broken reference. If an id is repeated, blame its last use.
        rarest = min(ids, key=lambda text: (len(converter.texts[text]), -len(text)), default=None)
        locations = list(dict.fromkeys(converter.texts[rarest]))[::-1] if rarest else keys[:1] or locations
    others = f" See also {'; '.join(map(str, locations[1:4]))}." if locations[1:] else ""
    return locations[0].error(f"{cause:.300}.{others}")

"""A folder's TOML files and sheets, read as one table and checked against a game's content type."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from domain.codec import from_data
from domain.packs.decoding import decode
from domain.packs.shapes import deck_name, decks_of, shape_of
from domain.packs.sheet import read_sheet
from domain.packs.source import MAX_BYTES, MAX_FILES, BadPack, Node, Pack, Route, Spot, hint, spelled
from domain.packs.toml_file import read_toml
from domain.packs.values import Values

MANIFEST = "turnstream.toml"
_SHEETS = (".csv", ".tsv")
_UNICODE_SHEET = ".txt"
"""How Excel saves UTF-16. Such a file is a deck only if it is named after one."""
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


@dataclass
class ReadPack:
    pack: Pack
    notes: list[str] = field(default_factory=list)
    """What is no fault, but may not be what the author meant."""


def files_in(folder: Path) -> list[Path]:
    """Less hidden files, and the locks and backups of editors."""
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


def saved_bytes(path: Path, room: int = MAX_BYTES) -> bytes:
    try:
        if not path.is_file():
            raise Spot(path.name).fault("this is not an ordinary file.")
        with path.open("rb") as file:
            saved = file.read(room + 1)
    except OSError as error:
        raise Spot(path.name).fault(f"it cannot be read: {error.strerror}.") from error
    if len(saved) > room:
        raise Spot(path.name).fault(f"a pack's files may hold at most {MAX_BYTES // 2**20} MB together.")
    return saved


def read_folder(folder: Path, content_type: Any, encoding: str | None = None) -> ReadPack:
    files, room = {}, MAX_BYTES
    decks, unread = [deck_name(route) for route in decks_of(shape_of(content_type))], []
    for path in files_in(folder):
        suffix = path.suffix.lower()
        if path.name.lower() == MANIFEST:
            continue
        if suffix in (".toml", *_SHEETS) or (suffix == _UNICODE_SHEET and spelled(path.stem, decks)):
            files[path.name] = saved_bytes(path, room)
            room -= len(files[path.name])
        else:
            unread.append(f"{path.name} is not read: a pack's files end in .toml or .csv.")
    try:
        reading = read_files(files, content_type, encoding, str(folder))
    except BadPack as fault:
        if files and not str(fault).startswith(str(folder)):
            raise
        cause = str(fault) if files else f"{folder} holds no .toml files, and no .csv files."
        raise BadPack(" ".join([cause, *unread[:5]])) from fault
    reading.notes += unread
    return reading


def read_files(files: dict[str, bytes], content_type: Any, encoding: str | None, title: str) -> ReadPack:
    shape, notes, root = shape_of(content_type), list[str](), Node({}, Spot(title))
    decks = {deck_name(route): (route, row) for route, row in decks_of(shape).items()}
    for name, saved in files.items():
        text, stem = decode(name, saved, encoding, notes), Path(name).stem
        if name.lower().endswith(".toml"):
            _merge(root.value, read_toml(name, text))
        elif deck := spelled(stem, decks):
            route, row = decks[deck]
            _merge(root.value, _nested(route, read_sheet(name, text, deck, row)))
        else:
            advice = hint(name, [f"{deck}.csv" for deck in decks]) if decks else "This game has none."
            raise Spot(name).fault(f"a sheet must be named after a deck. {advice}")
    values = Values(notes)
    pack: Pack = values.of(root, shape)
    try:
        from_data(pack, content_type)
    except msgspec.ValidationError as error:
        raise _located(str(error), values, root) from error
    except Exception as error:
        raise root.spot.fault(f"the game's check of its content failed with {error!r:.200}.") from error
    return ReadPack(pack, notes)


def _nested(route: Route, node: Node) -> dict[str, Node]:
    *outer, key = map(str, route)
    return _nested(tuple(outer), Node({key: node}, node.spot, ".".join(outer))) if outer else {key: node}


def _merge(whole: dict[str, Node], more: dict[str, Node]) -> None:
    for key, node in more.items():
        earlier = whole.setdefault(key, node)
        if earlier is node:
            continue
        if not (isinstance(earlier.value, dict) and isinstance(node.value, dict)):
            raise node.fault(f"is already in another file of the pack: {earlier.spot}. Keep one of them.")
        _merge(earlier.value, node.value)
        earlier.spot = earlier.spot if earlier.spot.line else node.spot


def _located(message: str, values: Values, root: Node) -> BadPack:
    """A game's own check says at most which record it was about, so look for an id that it names."""
    cause, _, place = message.partition(" - at `$")
    route: Route = tuple(key or int(index) for key, index in re.findall(r"\.([^.\[`]+)|\[(\d+)\]", place))
    while route not in values.nodes:
        route = route[:-1]
    spots = [values.nodes[route].spot]
    if not any(isinstance(step, int) for step in route):
        words = re.sub(r"[:,.]?[\s'`]+", " ", f" {cause} ")
        ids = [text for text in values.texts if text and f" {text} " in words]
        keys = [
            node.spot
            for key, node in root.value.items()
            if node.value == [] or re.search(rf" {re.escape(key.removesuffix('s'))}s? ", words.lower())
        ]
        # A broken reference is an id that nothing else shares. A repeated id is wrong where it comes last.
        rarest = min(ids, key=lambda text: (len(values.texts[text]), -len(text)), default=None)
        spots = list(dict.fromkeys(values.texts[rarest]))[::-1] if rarest else keys[:1] or spots
    others = f" See also {'; '.join(map(str, spots[1:4]))}." if spots[1:] else ""
    return spots[0].fault(f"{cause:.300}.{others}")

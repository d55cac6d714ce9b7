"""An owner's own pack: a folder whose manifest names its game."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.codec import to_data
from domain.contract.game import AnyGame
from domain.packs.content import content_of, pack_hash, standard_content, standard_pack
from domain.packs.decoding import decode
from domain.packs.folder import MANIFEST, files_in, read_folder, saved_bytes
from domain.packs.shapes import shape_of
from domain.packs.source import BadPack, Node, Pack, Spot, shown, spelled
from domain.packs.toml_file import read_toml
from domain.packs.values import Values
from domain.plugins.registry import UnknownGame, find_game

MAX_NAME = 60
_CODE_PAGES = [f"cp{page}" for page in (*range(1250, 1259), 874, 932, 936, 949, 950, 437, 850)] + [
    "mac-roman"
]


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    """It is no part of the content, or of its hash."""

    game: str
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)] | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class CustomPack:
    id: str
    name: str
    game: type[AnyGame]
    pack: Pack
    hash: str
    is_standard: bool
    notes: list[str]


def id_of(folder: Path) -> str:
    return re.sub(r"[^\w.-]+", "-", folder.resolve().name)[:MAX_NAME] or "pack"


def manifest_in(folder: Path) -> Path | None:
    return next((path for path in files_in(folder) if path.name.lower() == MANIFEST), None)


def read_custom(folder: Path, game: type[AnyGame] | None = None) -> CustomPack:
    """With a game, the folder needs no manifest."""
    if path := manifest_in(folder):
        manifest, game = _read_manifest(path, game)
    elif game:
        manifest = Manifest(game.id)
    else:
        raise BadPack(
            f'{folder} has no {MANIFEST}, which names its game in a line such as game = "celestian". '
            "`turnstream content export GAME DIR` starts a pack."
        )
    reading = read_folder(folder, game.content_type, manifest.encoding)
    # Such as when a spreadsheet has filled blank cells with their defaults.
    is_standard = to_data(content_of(game, reading.pack)) == to_data(standard_content(game))
    pack, pack_id = standard_pack(game) if is_standard else reading.pack, id_of(folder)
    name = " ".join((manifest.name or "").split()) or pack_id
    return CustomPack(pack_id, name, game, pack, pack_hash(pack), is_standard, reading.notes)


def _read_manifest(path: Path, wanted: type[AnyGame] | None) -> tuple[Manifest, type[AnyGame]]:
    nodes = read_toml(path.name, decode(path.name, saved_bytes(path), None, []))
    values = Values([])
    manifest = Manifest(**values.of(Node(nodes, Spot(path.name)), shape_of(Manifest), (MANIFEST,)))
    if typed := manifest.encoding:
        if (page := spelled(typed.lower().replace("windows", "cp"), _CODE_PAGES)) is None:
            advice = f"Unicode needs no such line. Other files may be in: {', '.join(_CODE_PAGES)}."
            raise values.nodes[MANIFEST, "encoding"].fault(f"cannot be {shown(typed)}. {advice}")
        manifest = replace(manifest, encoding=page)
    named, game_id = values.nodes[MANIFEST, "game"], manifest.game.strip().lower()
    if wanted and wanted.id != game_id:
        raise named.spot.fault(f"this is a pack for {shown(manifest.game)}, not for {wanted.id}.")
    try:
        return manifest, wanted or find_game(game_id)
    except UnknownGame as error:
        raise named.spot.fault(str(error)) from error

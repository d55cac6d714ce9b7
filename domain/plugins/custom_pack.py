"""An owner's own pack: a folder whose manifest names its game."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.codec import to_data
from domain.contract.game import AnyGame
from domain.contract.upcasting import schema_version_of
from domain.packs.content import content_of, pack_hash, standard_content, standard_pack
from domain.packs.converter import Converter
from domain.packs.decoding import decode
from domain.packs.folder import files_in, read_folder, read_limited
from domain.packs.shapes import shape_of
from domain.packs.source import MANIFEST, BadPack, Location, Node, Pack, quoted
from domain.packs.toml_file import read_toml
from domain.plugins.older_pack import read_older
from domain.plugins.registry import UnknownGame, find_game

MAX_NAME = 60


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    """A pack's turnstream.toml. It is not part of the content, so it does not change the hash."""

    game: str
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)] | None = None
    encoding: str = "utf-8"
    content_version: Annotated[int, Meta(ge=1)] = 1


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
    """If `game` is given, the folder needs no manifest, and is then taken for today's content."""
    if path := manifest_in(folder):
        manifest, game = _read_manifest(path, game)
    elif game:
        manifest = Manifest(game.id, content_version=schema_version_of(game.content_type))
    else:
        raise BadPack(
            f'{folder} has no {MANIFEST}, which names its game in a line such as game = "celestian". '
            "`turnstream content export GAME DIR` starts a pack."
        )
    version, latest = manifest.content_version, schema_version_of(game.content_type)
    if version > latest:
        place = Location(MANIFEST).inside("content_version")
        raise place.error(
            f"this pack is for version {version} of the content of {game.name}, "
            f"and the installed game has version {latest}. Upgrade the game."
        )
    older = partial(read_older, game, version) if version < latest else None
    reading = read_folder(folder, game.content_type, manifest.encoding, older)
    # Compared as typed content, since a spreadsheet may have filled blank cells with their defaults.
    is_standard = to_data(content_of(game, reading.pack)) == to_data(standard_content(game))
    pack, pack_id = standard_pack(game) if is_standard else reading.pack, id_of(folder)
    name = " ".join((manifest.name or "").split()) or pack_id
    return CustomPack(pack_id, name, game, pack, pack_hash(pack), is_standard, reading.notes)


def _read_manifest(path: Path, wanted: type[AnyGame] | None) -> tuple[Manifest, type[AnyGame]]:
    file = Location(path.name)
    table = Node(read_toml(path.name, decode(path.name, read_limited(path))), file)
    manifest = Manifest(**Converter([]).convert(table, shape_of(Manifest), (MANIFEST,)))
    # Python knows each of Windows's code pages as "cp1252" is spelled, but only some by other spellings.
    encoding = re.sub(r"(?i)^\W*(?:windows|cp)[\W_]*(?=\d)", "cp", manifest.encoding) or "utf-8"
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError) as error:
        advice = 'Name a text encoding that Python knows, such as "cp1252". Unicode needs no such line.'
        raise file.inside("encoding").error(f"cannot be {quoted(manifest.encoding)}. {advice}") from error
    game_id = manifest.game.strip().lower()
    if wanted and wanted.id != game_id:
        raise file.inside("game").error(f"this is a pack for {quoted(manifest.game)}, not for {wanted.id}.")
    try:
        return replace(manifest, encoding=encoding), wanted or find_game(game_id)
    except UnknownGame as error:
        raise file.inside("game").error(str(error)) from error

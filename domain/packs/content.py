"""Content packs: a game's cards and boards as plain data, and as its own typed content."""

import hashlib
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import rfc8785

from domain.codec import from_data
from domain.contract.game import AnyGame
from domain.packs.folder import files_in, read_folder
from domain.packs.source import MANIFEST, BadPack, Pack


def inexact_places(data: object, place: str = "$") -> Iterator[str]:
    """The paths of values that other languages might hash differently, such as floats."""
    match data:
        case dict():
            for key, value in data.items():
                yield from inexact_places(value, f"{place}.{key}")
        case list():
            for index, value in enumerate(data):
                yield from inexact_places(value, f"{place}[{index}]")
        case int() if abs(data) < 2**53:
            pass
        case str() | None:
            pass
        case _:
            yield place


def pack_hash(pack: Pack) -> str:
    return hashlib.sha256(rfc8785.dumps(pack)).hexdigest()


@cache
def standard_pack(game: type[AnyGame]) -> Pack:
    folder = game.folder / "content"
    pack = _read_plain_toml(files_in(folder) if folder.is_dir() else [], game)
    return read_folder(folder, game.content_type).pack if pack is None else pack


def _read_plain_toml(files: list[Path], game: type[AnyGame]) -> Pack | None:
    """The pack exactly as written, if it is all valid TOML. Else None, and `read_folder` reads it.

    Every process reads the standard packs as it starts, and this takes under half the time.
    """
    if any(path.suffix != ".toml" or path.name == MANIFEST for path in files):
        return None
    with suppress(ValueError, OSError):
        parts = [tomllib.loads(path.read_text(encoding="utf-8-sig")) for path in files]
        pack = {key: value for tables in parts for key, value in tables.items()}
        if len(pack) == sum(map(len, parts)) and not any(inexact_places(pack)):
            content_of(game, pack)
            return pack
    return None


def content_of(game: type[AnyGame], pack: Pack) -> Any:
    """The pack as the game's own typed content, checked by that type's limits and `__post_init__`."""
    try:
        return from_data(pack, game.content_type)
    except msgspec.ValidationError as error:
        raise BadPack(f"The content of {game.name} is not valid: {error}") from error


@cache
def standard_content(game: type[AnyGame]) -> Any:
    return content_of(game, standard_pack(game))

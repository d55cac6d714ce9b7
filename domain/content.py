"""Content packs: the TOML files of a game's `content` folder, read as one table."""

import hashlib
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import rfc8785

from domain.codec import from_data
from domain.game import AnyGame, Options
from domain.refusal import InvalidRequest

Pack = dict[str, Any]


class BadPack(ValueError):
    pass


def read_pack(folder: Path) -> Pack:
    pack: Pack = {}
    for path in sorted(folder.glob("*.toml")):
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise BadPack(f"{path.name}: {error}") from error
        for key in tables.keys() & pack.keys():
            raise BadPack(f"{path.name}: `{key}` is already in another file of the pack")
        for place in inexact_places(tables):
            raise BadPack(f'{path.name}: `{place}` must be text, a whole number or a fraction such as "1/2"')
        pack |= tables
    return pack


def inexact_places(data: object, place: str = "$") -> Iterator[str]:
    """Where the data holds what other languages would not hash alike, such as a float."""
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
    return read_pack(game.folder / "content")


def content_of(game: type[AnyGame], pack: Pack) -> Any:
    """The pack as the game's own typed content, checked by that type's limits and `__post_init__`."""
    try:
        return from_data(pack, game.content_type)
    except msgspec.ValidationError as error:
        raise BadPack(f"The content of {game.name} is not valid: {error}") from error


@cache
def standard_content(game: type[AnyGame]) -> Any:
    return content_of(game, standard_pack(game))


def options_of(game: type[AnyGame], options: object) -> Options:
    try:
        return from_data(options, game.options_type)
    except msgspec.ValidationError as error:
        raise InvalidRequest(f"The options do not suit {game.name}: {error}.") from error


def check_players(game: type[AnyGame], players: int) -> None:
    if not game.min_players <= players <= game.max_players:
        raise InvalidRequest(
            f"{game.name} takes {game.min_players} to {game.max_players} players, not {players}."
        )

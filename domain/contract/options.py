"""What a match may choose of its game: the options and the number of players."""

from functools import cache
from typing import Any

import msgspec

from domain.codec import from_data
from domain.contract.game import AnyGame, Options
from domain.contract.refusal import InvalidRequest


@cache
def options_schema(game: type[AnyGame]) -> dict[str, Any]:
    """As a JSON Schema, for the API and for the form that makes a match."""
    _, parts = msgspec.json.schema_components([game.options_type])
    schema: dict[str, Any] = parts.pop(game.options_type.__name__)
    return schema | ({"$defs": parts} if parts else {})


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

"""A game's options as a JSON Schema, for the API and for the form that makes a match."""

from functools import cache
from typing import Any

import msgspec

from domain.game import AnyGame


@cache
def options_schema(game: type[AnyGame]) -> dict[str, Any]:
    _, parts = msgspec.json.schema_components([game.options_type])
    schema: dict[str, Any] = parts.pop(game.options_type.__name__)
    return schema | ({"$defs": parts} if parts else {})

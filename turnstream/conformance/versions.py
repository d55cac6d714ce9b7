"""Names a game's version, from its rules version and the schema of all that a sample stores."""

import hashlib

from msgspec import inspect

from domain.codec import to_json
from domain.contract.game import AnyGame
from domain.contract.upcasting import schema_version_of
from domain.packs.shapes import Record, Shape, shape_of


def version_name(game: type[AnyGame]) -> str:
    """Such as rules-2-5f0c91ab. Docstrings, titles, limits and the order of fields do not count."""
    events = {kind.__name__: _schema(kind) for kind in game.event_types}
    actions = {kind.type_name(): _schema(kind) for kind in game.action_types}
    others = map(_schema, (game.content_type, game.options_type, game.state_type))
    schemas = to_json([game.id, sorted(events.items()), sorted(actions.items()), *others])
    return f"rules-{game.rules_version}-{hashlib.sha256(schemas).hexdigest()[:8]}"


def _schema(kind: type) -> str:
    return f"{schema_version_of(kind)} {_described(shape_of(kind), ())}"


def _described(shape: Shape, within: tuple[type, ...]) -> str:
    if isinstance(shape, Record):
        if shape.cls in within:
            return "itself"
        inside = (*within, shape.cls)
        fields = (
            f"{field.encode_name}{'' if field.required else '?'}: {_described(field.type, inside)}"
            for field in shape.fields
        )
        return f"{getattr(shape, 'tag', None)}{sorted(fields)}"
    match shape:
        case inspect.Metadata():
            return _described(shape.type, within)
        case inspect.UnionType():
            return "|".join(sorted(_described(each, within) for each in shape.types))
        case inspect.CollectionType():
            return f"[{_described(shape.item_type, within)}]"
        case inspect.TupleType():
            return f"({', '.join(_described(each, within) for each in shape.item_types)})"
        case inspect.DictType():
            return f"{{{_described(shape.key_type, within)}: {_described(shape.value_type, within)}}}"
        case inspect.LiteralType():
            return "|".join(sorted(map(repr, shape.values)))
        case inspect.EnumType():
            return "|".join(sorted(repr(member.value) for member in shape.cls))
    return type(shape).__name__

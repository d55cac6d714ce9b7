"""The files of a pack for an older version of a game's content, as plain data for its upcasters, and back.

The type that they were written for is gone. So today's type is the guide wherever it fits, and the rest is
taken as written. Nothing is checked here: the upcast data is checked like any pack.
"""

import re
from contextlib import suppress
from typing import Any

from msgspec import inspect

from domain.packs.converter import Converter, items_of, union_member
from domain.packs.shapes import Record, Shape, choices_of, fields_of
from domain.packs.source import BadPack, Cell, Location, Node, matching_name, normalised

_ANY = inspect.AnyType()
_TRUTH = {"true": True, "false": False}


class _Number(int):
    """A cell that looks like a whole number. If no upcaster changes it, it is read again as a cell."""

    cell: Cell


def plain_data(node: Node, shape: Shape, typed_cells: bool, columns: frozenset[str] = frozenset()) -> Any:
    """Without `typed_cells`, every cell is taken as it looks, for a field whose type has changed."""
    columns = node.columns or columns
    try:
        shape = union_member(node, choices_of(shape))
    except BadPack:
        shape = _ANY
    if not isinstance(node.value, dict | list):
        return _single_value(node, shape, typed_cells)
    if isinstance(node.value, list) or _is_numbered_list(node, shape):
        item = getattr(shape, "item_type", _ANY)
        return [plain_data(each, item, typed_cells, columns) for each in items_of(node)]
    fields, data = fields_of(shape), {}
    is_table = isinstance(shape, inspect.DictType)
    for typed, part in node.value.items():
        key = matching_name(typed, fields) or (_as_field(typed) if columns and not is_table else typed)
        if key in data:
            raise part.error("is given twice.")
        part_shape = fields.get(key, getattr(shape, "value_type", _ANY))
        data[key] = plain_data(part, part_shape, typed_cells, columns)
    # A blank cell is an empty list or text, and must not be taken for a field that the game has gained.
    for field in shape.fields if isinstance(shape, Record) else ():
        if field.required and field.encode_name not in data and normalised(field.encode_name) in columns:
            with suppress(BadPack):
                data[field.encode_name] = Converter([]).convert(Node(Cell(""), node.location), field.type)
    return data


def as_nodes(data: Any, location: Location) -> Node:
    match data:
        case dict():
            given = {key: part for key, part in data.items() if part is not None}
            return Node(
                {str(key): as_nodes(part, location.inside(key)) for key, part in given.items()}, location
            )
        case list() | tuple():
            return Node([as_nodes(part, location.inside(at)) for at, part in enumerate(data)], location)
    return Node(data.cell if isinstance(data, _Number) else data, location)


def _is_numbered_list(node: Node, shape: Shape) -> bool:
    """A sheet gives a list as columns such as `effects.1` and `effects.2`."""
    is_numbered = bool(node.column) and all(re.fullmatch(r"[0-9]{1,4}", key) for key in node.value)
    return is_numbered and not isinstance(shape, inspect.DictType)


def _as_field(column: str) -> str:
    return re.sub(r"\s+", "_", column.lower())


def _single_value(node: Node, shape: Shape, typed_cells: bool) -> Any:
    is_cell = isinstance(node.value, Cell)
    if not isinstance(shape, inspect.AnyType) and (typed_cells or not is_cell):
        with suppress(BadPack):
            value = Converter([]).convert(node, shape)
            if is_cell or type(value) is type(node.value):
                return value
    if is_cell and re.fullmatch(r"[+-]?[0-9]{1,15}", node.value):
        number = _Number(node.value)
        number.cell = node.value
        return number
    return _TRUTH.get(node.value.lower(), node.value) if is_cell else node.value

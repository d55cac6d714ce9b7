"""Questions about a game's content type, as msgspec describes it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import inspect

from domain.packs.source import KeyPath

Shape = inspect.Type
Record = inspect.StructType | inspect.DataclassType | inspect.TypedDictType
Listing = inspect.CollectionType | inspect.TupleType

_MayBeEmpty = Record | Listing | inspect.DictType

shape_of: Callable[[Any], Shape] = cache(inspect.type_info)


def choices_of(shape: Shape) -> list[Shape]:
    """The types that a value may have, but for None, which a pack gives by leaving the value out."""
    match shape:
        case inspect.Metadata():
            return choices_of(shape.type)
        case inspect.UnionType():
            return [choice for each in shape.types for choice in choices_of(each)]
        case inspect.NoneType():
            return []
        case inspect.StructType(array_like=True) | inspect.NamedTupleType():
            return [inspect.AnyType()]
    return [shape]


def tag_field_of(record: Shape) -> str | None:
    return record.tag_field if isinstance(record, inspect.StructType) else None


def fields_of(shape: Shape) -> dict[str, Shape]:
    """The keys of a record, or of any record of a union."""
    fields: dict[str, Shape] = {}
    for record in choices_of(shape):
        if isinstance(record, Record):
            fields |= {tag: inspect.StrType()} if (tag := tag_field_of(record)) else {}
            fields |= {field.encode_name: field.type for field in record.fields}
    return fields


def needed_columns(shape: Shape) -> list[str]:
    """The required fields, except lists and tables, for which a missing column means empty."""
    record, *others = choices_of(shape)
    fields = record.fields if isinstance(record, Record) and not others else ()
    return [
        field.encode_name
        for field in fields
        if field.required and not any(isinstance(each, _MayBeEmpty) for each in choices_of(field.type))
    ]


def decks_of(shape: Shape, key_path: KeyPath = ()) -> dict[KeyPath, Shape]:
    """Each list of records that a sheet could hold, with the shape of a row."""
    decks: dict[KeyPath, Shape] = {}
    for key, field in fields_of(shape).items():
        for choice in choices_of(field):
            if isinstance(choice, inspect.CollectionType) and fields_of(choice.item_type):
                decks[*key_path, key] = choice.item_type
            elif key not in key_path:
                decks |= decks_of(choice, (*key_path, key))
    return decks


def deck_name(key_path: KeyPath) -> str:
    return ".".join(map(str, key_path))

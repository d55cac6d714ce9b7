"""Converts nodes to a pack's plain data, and checks each against the game's content type."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec import inspect

from domain.packs import cells
from domain.packs.shapes import Listing, Record, Shape, choices_of, tag_field_of
from domain.packs.source import (
    MAX_ENTRIES,
    MAX_TEXT,
    BadPack,
    Cell,
    KeyPath,
    Location,
    Node,
    matching_name,
    quoted,
    suggestion,
)
from domain.pieces.words import counted

LIST_SEPARATORS = re.compile(r"[,;\n]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_MARK_START = re.compile(r"\{(?:seat|text):")


class Converter:
    def __init__(self, notes: list[str]) -> None:
        self._notes = notes
        self.nodes: dict[KeyPath, Node] = {}
        self.texts: dict[str, list[Location]] = {}
        """Every location of each text, to find an id that a game's own error names."""

    def convert(self, node: Node, shape: Shape, key_path: KeyPath = ()) -> Any:
        self.nodes[key_path] = node
        if isinstance(node.value, dict | list) and len(node.value) > MAX_ENTRIES:
            raise node.error(f"may have at most {MAX_ENTRIES:,} entries.")
        match shape := union_member(node, choices_of(shape)):
            case inspect.StructType() | inspect.DataclassType() | inspect.TypedDictType():
                return self._record(node, shape, key_path)
            case inspect.CollectionType() | inspect.TupleType():
                return self._list(node, shape, key_path)
            case inspect.DictType():
                return self._table(node, shape, key_path)
            case inspect.StrType():
                text = _checked_text(node, shape)
                self.texts.setdefault(text, []).append(node.location)
                return text
            case inspect.AnyType() if isinstance(node.value, dict):
                return self._table(node, inspect.DictType(shape, shape), key_path)
            case inspect.AnyType() if isinstance(node.value, list):
                return self._list(node, inspect.ListType(shape), key_path)
        return _scalar(_require_scalar(node), shape)

    def _record(self, node: Node, record: Record, key_path: KeyPath) -> dict[str, Any]:
        fields = {field.encode_name: field for field in record.fields}
        tag = {name: getattr(record, "tag", None)} if (name := tag_field_of(record)) else {}
        data: dict[str, Any] = {}
        for typed, part in _entries(node, f"with the keys {', '.join([*tag, *fields])}").items():
            key = matching_name(typed, [*tag, *fields])
            if key in data:
                raise part.error("is given twice.")
            if key in tag:
                data[key] = _one_of(part, [tag[key]])
            elif key is not None:
                data[key] = self.convert(part, fields[key].type, (*key_path, key))
            elif getattr(record, "forbid_unknown_fields", False) or isinstance(part.value, Cell):
                whose = f" for `{tag[name]}`" if name else ""
                raise part.error(f"is not known{whose}. {suggestion(typed, fields)}")
            else:
                self._notes.append(str(part.error(f"is not used by the game. {suggestion(typed, fields)}")))
                data[typed] = self.convert(part, inspect.AnyType(), (*key_path, typed))
        for key, field in fields.items():
            if field.required and key not in data:
                data[key] = self._missing_value(node, key, field.type, key_path)
        return data

    def _missing_value(self, node: Node, key: str, shape: Shape, key_path: KeyPath) -> Any:
        """In a sheet, a missing list or text is empty, since its cell is blank. Anything else is an error."""
        if not key_path:
            raise node.location.error(f"no file gives `{key}`.")
        if node.location.file.lower().endswith(".toml"):
            raise node.location.inside(key).error("is missing.")
        blank = Node(Cell(""), node.location, f"{node.column}.{key}" if node.column else key)
        with suppress(BadPack):
            return self.convert(blank, shape, (*key_path, key))
        raise blank.error("is missing.")

    def _list(self, node: Node, shape: Listing, key_path: KeyPath) -> list[Any]:
        items = items_of(node)
        if isinstance(shape, inspect.TupleType):
            _check_size(node, len(items), len(shape.item_types), len(shape.item_types), "entry", "entries")
            shapes = list(shape.item_types)
        else:
            most = min(shape.max_length or MAX_ENTRIES, MAX_ENTRIES)
            _check_size(node, len(items), shape.min_length, most, "entry", "entries")
            shapes = [shape.item_type] * len(items)
        return [self.convert(item, shapes[index], (*key_path, index)) for index, item in enumerate(items)]

    def _table(self, node: Node, shape: inspect.DictType, key_path: KeyPath) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for typed, part in _entries(node, "of keys and values").items():
            key = str(Converter([]).convert(Node(typed, part.location, part.column), shape.key_type))
            if key in data:
                raise part.error("is given twice.")
            data[key] = self.convert(part, shape.value_type, (*key_path, key))
        return data


def union_member(node: Node, choices: list[Shape]) -> Shape:
    """Which of a union's types the value has."""
    if len(choices) == 1:
        return choices[0]
    tagged = {getattr(each, "tag", None): each for each in choices if tag_field_of(each)}
    if tagged and (isinstance(node.value, dict) or len(tagged) == len(choices)):
        field, tags = tag_field_of(next(iter(tagged.values()))), ", ".join(map(str, tagged))
        entries = _entries(node, f"whose `{field}` is one of: {tags}")
        if (key := matching_name(field, entries)) is None:
            raise node.error(f"needs a `{field}`, one of: {tags}.")
        return tagged[_one_of(entries[key], list(tagged))]
    if isinstance(node.value, Cell):
        for choice in sorted(choices, key=lambda each: isinstance(each, inspect.StrType | Listing)):
            with suppress(BadPack):
                Converter([]).convert(node, choice)
                return choice
    return inspect.AnyType()


def _entries(node: Node, described: str) -> dict[str, Node]:
    if isinstance(node.value, dict):
        return node.value
    if not isinstance(node.value, Cell):
        raise node.error(f"must be a table {described}, not {quoted(node.value)}.")
    if node.value:
        raise node.error(
            f"has parts, so it takes columns such as `{node.column}.KEY`: it is a table {described}."
        )
    return {}


def items_of(node: Node) -> list[Node]:
    match node.value:
        case list():
            return node.value
        case Cell():
            parts = filter(None, map(str.strip, LIST_SEPARATORS.split(node.value)))
            return [Node(Cell(part), node.location, node.column) for part in parts]
        case dict() if all(re.fullmatch(r"[0-9]{1,4}", key) for key in node.value):
            return [node.value[key] for key in sorted(node.value, key=int)]
    name = node.column or ".".join(key for key in node.location.key_path if isinstance(key, str))
    advice = f" Number its entries, as in `{name:.60}.1`, or write [[{name:.60}]] in TOML."
    raise node.error(f"must be a list, not {quoted(node.value)}.{advice * isinstance(node.value, dict)}")


def _scalar(node: Node, shape: Shape) -> object:
    match shape:
        case inspect.BoolType():
            return cells.boolean(node)
        case inspect.IntType():
            return _in_range(node, cells.whole_number(node), shape)
        case inspect.CustomType() if shape.cls is Fraction:
            return cells.fraction(node)
        case inspect.LiteralType():
            return _one_of(node, list(shape.values))
        case inspect.EnumType():
            return _one_of(node, [member.value for member in shape.cls])
    return _untyped(node)


def _require_scalar(node: Node) -> Node:
    if isinstance(node.value, dict | list):
        raise node.error(f"must be a single value, not {quoted(node.value)}.")
    return node


def _one_of(node: Node, known: list[Any]) -> Any:
    typed = _require_scalar(node).value
    if all(type(each) is int for each in known):
        typed = cells.whole_number(node)
    if (found := matching_name(typed, known)) is None:
        raise node.error(f"cannot be {quoted(typed)}. {suggestion(typed, known)}")
    return found


def _in_range(node: Node, number: int, shape: inspect.IntType) -> int:
    least = shape.ge if shape.gt is None else shape.gt + 1
    most = shape.le if shape.lt is None else shape.lt - 1
    if least is not None and number < least:
        raise node.error(f"must be at least {least}, not {number}.")
    if most is not None and number > most:
        raise node.error(f"may be at most {most}, not {number}.")
    return number


def _check_size(node: Node, size: int, least: int | None, most: int, *noun: str) -> None:
    if size < (least or 0):
        raise node.error(f"needs at least {counted(least or 0, *noun)}, and has {size}.")
    if size > most:
        raise node.error(f"may have at most {counted(most, *noun)}, and has {size}.")


def _checked_text(node: Node, shape: inspect.StrType) -> str:
    if not isinstance(_require_scalar(node).value, str):
        raise node.error(f"must be text, not {quoted(node.value)}. Put quotes around it.")
    text = str(node.value)
    # Normalising a very long run of accents takes minutes.
    text = unicodedata.normalize("NFC", text) if len(text) <= 3 * MAX_TEXT else text
    _check_size(node, len(text), shape.min_length, min(shape.max_length or MAX_TEXT, MAX_TEXT), "character")
    if found := _CONTROL.search(text):
        raise node.error(f"holds the control character U+{ord(found[0]):04X}.")
    if found := _MARK_START.search(text):
        raise node.error(f"may not hold {found[0]!r}, which Turnstream keeps for players' names and words.")
    # A spreadsheet may have capitalised an id whose pattern allows only small letters.
    for form in (text, text.lower(), text.upper()):
        if not shape.pattern or (re.search(shape.pattern, form) and not form.endswith("\n")):
            return form
    raise node.error(f"cannot be {quoted(text)}: it must fit the pattern {shape.pattern}")


def _untyped(node: Node) -> object:
    match node.value:
        case str():
            return _checked_text(node, inspect.StrType())
        case bool():
            return node.value
        case int() | float() if node.value % 1 == 0:
            return cells.whole_number(node)
    raise node.error(f'must be text, a whole number or a fraction such as "1/2", not {quoted(node.value)}.')

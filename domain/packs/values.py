"""Nodes as a pack's plain data. The game's content type says what each cell means and what it may hold."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec import inspect

from domain.packs import cells
from domain.packs.shapes import Listing, Record, Shape, choices_of, tag_field_of
from domain.packs.source import MAX_ENTRIES, MAX_TEXT, BadPack, Cell, Node, Route, Spot, hint, shown, spelled
from domain.pieces.words import counted

LIST_SEPARATORS = re.compile(r"[,;\n]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_MARK_START = re.compile(r"\{(?:seat|text):")


class Values:
    def __init__(self, notes: list[str]) -> None:
        self._notes = notes
        self.nodes: dict[Route, Node] = {}
        self.texts: dict[str, list[Spot]] = {}
        """Where each free text stands, such as an id."""

    def of(self, node: Node, shape: Shape, route: Route = ()) -> Any:
        self.nodes[route] = node
        if isinstance(node.value, dict | list) and len(node.value) > MAX_ENTRIES:
            raise node.fault(f"may have at most {MAX_ENTRIES:,} entries.")
        match shape := _chosen(node, choices_of(shape)):
            case inspect.StructType() | inspect.DataclassType() | inspect.TypedDictType():
                return self._record(node, shape, route)
            case inspect.CollectionType() | inspect.TupleType():
                return self._list(node, shape, route)
            case inspect.DictType():
                return self._table(node, shape, route)
            case inspect.StrType():
                text = _fitting_text(node, shape)
                self.texts.setdefault(text, []).append(node.spot)
                return text
            case inspect.AnyType() if isinstance(node.value, dict):
                return self._table(node, inspect.DictType(shape, shape), route)
            case inspect.AnyType() if isinstance(node.value, list):
                return self._list(node, inspect.ListType(shape), route)
        return _plain(_single(node), shape)

    def _record(self, node: Node, record: Record, route: Route) -> dict[str, Any]:
        fields = {field.encode_name: field for field in record.fields}
        tag = {name: getattr(record, "tag", None)} if (name := tag_field_of(record)) else {}
        data: dict[str, Any] = {}
        for typed, part in _entries(node, f"with the keys {', '.join([*tag, *fields])}").items():
            key = spelled(typed, [*tag, *fields])
            if key in data:
                raise part.fault("is given twice.")
            if key in tag:
                data[key] = _one_of(part, [tag[key]])
            elif key is not None:
                data[key] = self.of(part, fields[key].type, (*route, key))
            elif getattr(record, "forbid_unknown_fields", False) or isinstance(part.value, Cell):
                whose = f" for `{tag[name]}`" if name else ""
                raise part.fault(f"is not known{whose}. {hint(typed, fields)}")
            else:
                self._notes.append(str(part.fault(f"is not used by the game. {hint(typed, fields)}")))
                data[typed] = self.of(part, inspect.AnyType(), (*route, typed))
        for key, field in fields.items():
            if field.required and key not in data:
                data[key] = self._left_out(node, key, field.type, route)
        return data

    def _left_out(self, node: Node, key: str, shape: Shape, route: Route) -> Any:
        """A blank cell is the only way for a sheet to give an empty list or text."""
        if not route:
            raise node.spot.fault(f"no file gives `{key}`.")
        name = f"{node.name}.{key}" if node.name else key
        if not node.spot.file.lower().endswith(".toml"):
            with suppress(BadPack):
                return self.of(Node(Cell(""), node.spot, name), shape, (*route, key))
        raise Node(None, node.spot, name).fault("is missing.")

    def _list(self, node: Node, shape: Listing, route: Route) -> list[Any]:
        items = _items(node)
        if isinstance(shape, inspect.TupleType):
            _check_size(node, len(items), len(shape.item_types), len(shape.item_types), "entry", "entries")
            shapes = list(shape.item_types)
        else:
            most = min(shape.max_length or MAX_ENTRIES, MAX_ENTRIES)
            _check_size(node, len(items), shape.min_length, most, "entry", "entries")
            shapes = [shape.item_type] * len(items)
        return [self.of(item, shapes[index], (*route, index)) for index, item in enumerate(items)]

    def _table(self, node: Node, shape: inspect.DictType, route: Route) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for typed, part in _entries(node, "of keys and values").items():
            key = str(Values([]).of(Node(typed, part.spot, part.name), shape.key_type))
            if key in data:
                raise part.fault("is given twice.")
            data[key] = self.of(part, shape.value_type, (*route, key))
        return data


def _chosen(node: Node, choices: list[Shape]) -> Shape:
    """Which of a union's types the value has."""
    if len(choices) == 1:
        return choices[0]
    tagged = {getattr(each, "tag", None): each for each in choices if tag_field_of(each)}
    if tagged and (isinstance(node.value, dict) or len(tagged) == len(choices)):
        field, tags = tag_field_of(next(iter(tagged.values()))), ", ".join(map(str, tagged))
        entries = _entries(node, f"whose `{field}` is one of: {tags}")
        if (key := spelled(field, entries)) is None:
            raise node.fault(f"needs a `{field}`, one of: {tags}.")
        return tagged[_one_of(entries[key], list(tagged))]
    if isinstance(node.value, Cell):
        for choice in sorted(choices, key=lambda each: isinstance(each, inspect.StrType | Listing)):
            with suppress(BadPack):
                Values([]).of(node, choice)
                return choice
    return inspect.AnyType()


def _entries(node: Node, described: str) -> dict[str, Node]:
    if isinstance(node.value, dict):
        return node.value
    if not isinstance(node.value, Cell):
        raise node.fault(f"must be a table {described}, not {shown(node.value)}.")
    if node.value:
        raise node.fault(
            f"has parts, so it takes columns such as `{node.name}.KEY`: it is a table {described}."
        )
    return {}


def _items(node: Node) -> list[Node]:
    match node.value:
        case list():
            return node.value
        case Cell():
            parts = filter(None, map(str.strip, LIST_SEPARATORS.split(node.value)))
            return [Node(Cell(part), node.spot, node.name) for part in parts]
        case dict() if all(re.fullmatch(r"[0-9]{1,4}", key) for key in node.value):
            return [node.value[key] for key in sorted(node.value, key=int)]
    advice = f" Number its entries, as in `{node.name}.1`, or write [[{node.name}]] in TOML."
    raise node.fault(f"must be a list, not {shown(node.value)}.{advice * isinstance(node.value, dict)}")


def _plain(node: Node, shape: Shape) -> object:
    match shape:
        case inspect.BoolType():
            return cells.truth(node)
        case inspect.IntType():
            return _in_range(node, cells.whole_number(node), shape)
        case inspect.CustomType() if shape.cls is Fraction:
            return cells.fraction(node)
        case inspect.LiteralType():
            return _one_of(node, list(shape.values))
        case inspect.EnumType():
            return _one_of(node, [member.value for member in shape.cls])
    return _as_it_is(node)


def _single(node: Node) -> Node:
    if isinstance(node.value, dict | list):
        raise node.fault(f"must be a single value, not {shown(node.value)}.")
    return node


def _one_of(node: Node, known: list[Any]) -> Any:
    typed = _single(node).value
    if all(type(each) is int for each in known):
        typed = cells.whole_number(node)
    if (found := spelled(typed, known)) is None:
        raise node.fault(f"cannot be {shown(typed)}. {hint(typed, known)}")
    return found


def _in_range(node: Node, number: int, shape: inspect.IntType) -> int:
    least = shape.ge if shape.gt is None else shape.gt + 1
    most = shape.le if shape.lt is None else shape.lt - 1
    if least is not None and number < least:
        raise node.fault(f"must be at least {least}, not {number}.")
    if most is not None and number > most:
        raise node.fault(f"may be at most {most}, not {number}.")
    return number


def _check_size(node: Node, size: int, least: int | None, most: int, *noun: str) -> None:
    if size < (least or 0):
        raise node.fault(f"needs at least {counted(least or 0, *noun)}, and has {size}.")
    if size > most:
        raise node.fault(f"may have at most {counted(most, *noun)}, and has {size}.")


def _fitting_text(node: Node, shape: inspect.StrType) -> str:
    if not isinstance(_single(node).value, str):
        raise node.fault(f"must be text, not {shown(node.value)}. Put quotes around it.")
    text = str(node.value)
    # Normalising a very long run of accents takes minutes.
    text = unicodedata.normalize("NFC", text) if len(text) <= 3 * MAX_TEXT else text
    _check_size(node, len(text), shape.min_length, min(shape.max_length or MAX_TEXT, MAX_TEXT), "character")
    if found := _CONTROL.search(text):
        raise node.fault(f"holds the control character U+{ord(found[0]):04X}.")
    if found := _MARK_START.search(text):
        raise node.fault(f"may not hold {found[0]!r}, which Turnstream keeps for players' names and words.")
    # An id's pattern may allow only small letters, where a spreadsheet has made the first one a capital.
    for form in (text, text.lower(), text.upper()):
        if not shape.pattern or (re.search(shape.pattern, form) and not form.endswith("\n")):
            return form
    raise node.fault(f"cannot be {shown(text)}: it must fit the pattern {shape.pattern}")


def _as_it_is(node: Node) -> object:
    match node.value:
        case str():
            return _fitting_text(node, inspect.StrType())
        case bool():
            return node.value
        case int() | float() if node.value % 1 == 0:
            return cells.whole_number(node)
    raise node.fault(f'must be text, a whole number or a fraction such as "1/2", not {shown(node.value)}.')

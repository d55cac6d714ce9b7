"""A TOML file as nodes, each with the path of its key."""

import re
import tomllib
from typing import Any

from domain.packs.source import MAX_DEPTH, TOO_LARGE, Location, Node

_KEY = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_TOO_MANY_DOTS = re.compile(rf"(?:^|[\[{{,]){_KEY}(?:\.{_KEY}){{{MAX_DEPTH}}}", re.MULTILINE)
_TOO_DEEP = f"a pack may nest at most {MAX_DEPTH} deep."
_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_ADVICE = {
    r"[“”„‘’]\s*(?:$|[,\]}])|=\s*[“”„‘’]": 'Use straight quotes: ".',
    r"\u00a0": "The line holds a no-break space. Use a plain one.",
    r"=\s*(?:True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
    r"=\s*(?!true|false)[^\W\d]": "Text needs quotes around it.",
    r"=\s*\d+/\d": 'A fraction needs quotes around it: "1/2".',
    r"\\": "Write a backslash twice.",
}


def read_toml(file: str, text: str) -> dict[str, Node]:
    # tomllib's time grows with the square of a dotted key's length, so a long one must not reach it.
    if found := _TOO_MANY_DOTS.search(text):
        raise Location(file, text.count("\n", 0, found.start()) + 1).error(_TOO_DEEP)
    try:
        tables = tomllib.loads(text)
    except RecursionError as error:
        raise Location(file).error(_TOO_DEEP) from error
    except ValueError as error:
        line, cause = _explain(str(error), text)
        raise Location(file, line).error(f"this is not valid TOML. {cause}") from error
    nodes: dict[str, Node] = _node(tables, Location(file)).value
    return nodes


def _explain(message: str, text: str) -> tuple[int | None, str]:
    """The line that tomllib's message names, and the message with advice for a common mistake there."""
    position, rows = _POSITION.search(message), text.rstrip().split("\n")
    line = int(position[1] or len(rows)) if position else None
    row = "".join(rows[line - 1 : line]) if line else ""
    advice = next((f" {words}" for sign, words in _ADVICE.items() if re.search(sign, row[:2000])), "")
    return line, f"{_POSITION.sub('', message):.200}.{advice}"


def _node(value: Any, location: Location) -> Node:
    if len(location.key_path) > MAX_DEPTH:
        raise location.error(_TOO_DEEP)
    if isinstance(value, dict):
        value = {key: _node(part, location.inside(key)) for key, part in value.items()}
    elif isinstance(value, list):
        value = [_node(part, location.inside(index)) for index, part in enumerate(value)]
    elif isinstance(value, int) and value.bit_length() > 64:
        # Python refuses to print a huge number, so no later message could quote it.
        raise location.error(TOO_LARGE)
    return Node(value, location)

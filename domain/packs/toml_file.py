"""A TOML file as nodes. tomllib reads the values but keeps no lines, so a scan of the text finds those."""

import re
import tomllib
from collections import Counter
from contextlib import suppress
from typing import Any

from domain.packs.source import MAX_DEPTH, MAX_ENTRIES, Node, Route, Spot

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\[^\n]|[^"\\\n])*"?'''
    r"""|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|\#[^\n]*|[\w+:-]+|[^ \t]""",
    re.DOTALL,
)
_LONGEST_WORD = 200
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
    lines = _Scan(file).lines_of(text)
    try:
        tables = tomllib.loads(text)
    except ValueError as error:
        position, rows = _POSITION.search(str(error)), text.rstrip().split("\n")
        line = int(position[1] or len(rows)) if position else None
        row = "".join(rows[line - 1 : line]) if line else ""
        advice = next((f" {words}" for sign, words in _ADVICE.items() if re.search(sign, row[:2000])), "")
        cause = _POSITION.sub("", str(error))
        raise Spot(file, line).fault(f"this is not valid TOML. {cause:.200}.{advice}") from error

    def node(value: Any, route: Route, line: int | None, name: str) -> Node:
        line = lines.get(route, line)
        if isinstance(value, dict):
            stem = f"{name}." if route and isinstance(route[-1], str) else ""
            value = {key: node(part, (*route, key), line, stem + key) for key, part in value.items()}
            name = stem[:-1]
        elif isinstance(value, list):
            value = [node(part, (*route, index), line, name) for index, part in enumerate(value)]
        return Node(value, Spot(file, line), name)

    nodes: dict[str, Node] = node(tables, (), None, "").value
    return nodes


class _Scan:
    """It runs first, and on any text, since deep nesting would take tomllib minutes or overflow its stack."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._line = 1
        self._lines: dict[Route, int] = {}
        self._counts = Counter[Route]()
        self._table: Route = ()
        self._open: list[tuple[str, Route]] = []
        self._key: list[str] = []
        self._value: Route | None = None
        """What the value that is being read belongs to. None while a key is being read."""
        self._brackets = 0

    def lines_of(self, text: str) -> dict[Route, int]:
        for found in _TOKEN.finditer(text):
            token = found[0]
            if len(token) > _LONGEST_WORD and token[0] not in "\"'#":
                cause = f"a number or a key may have at most {_LONGEST_WORD} characters."
                raise Spot(self._file, self._line).fault(cause)
            if token == "\n" and not self._open:
                self._value, self._key, self._brackets = None, [], 0
            elif self._open and token in (",", "]", "}"):
                self._end_entry(closes=token != ",")
            elif token[0] not in "#\n.":
                self._in_key(token) if self._value is None else self._in_value(token, self._value)
            self._line += token.count("\n")
        return self._lines

    def _in_key(self, token: str) -> None:
        if token == "[":
            self._brackets += 1
        elif token == "]" and self._key:
            self._begin_table()
        elif token == "=":
            self._value = self._note((*(self._open[-1][1] if self._open else self._table), *self._key))
            self._key = []
        elif token != "]":
            self._key.append(_unquoted(token))
            self._check_depth(len(self._key), "Is a `=` or a quote missing?")

    def _begin_table(self) -> None:
        route: Route = ()
        for left, key in enumerate(self._key, 1 - len(self._key)):
            route = (*route, key)
            if left == 0 and self._brackets == 2:
                self._counts[route] += 1
            if self._counts[route]:
                route = (*route, self._counts[route] - 1)
        self._table, self._key = self._note(route), []

    def _in_value(self, token: str, route: Route) -> None:
        self._note(route)
        if token in ("[", "{"):
            self._open.append((token, route))
            self._check_depth(len(self._open))
            self._value = (*route, 0) if token == "[" else None

    def _end_entry(self, closes: bool) -> None:
        bracket, route = self._open[-1]
        self._key = []
        if closes:
            self._value = self._open.pop()[1]
        elif bracket == "[":
            self._counts[route] += 1
            self._value = (*route, self._counts[route])
        else:
            self._value = None

    def _note(self, route: Route) -> Route:
        self._check_depth(len(route))
        if route not in self._lines:
            if route[-1:] == (MAX_ENTRIES,):
                name = next((key for key in reversed(route) if isinstance(key, str)), "")
                raise Node(None, Spot(self._file, self._line), name).fault(
                    f"may have at most {MAX_ENTRIES:,} entries."
                )
            for length in range(1, len(route) + 1):
                self._lines.setdefault(route[:length], self._line)
        return route

    def _check_depth(self, depth: int, advice: str = "Is a bracket missing above?") -> None:
        if depth > MAX_DEPTH:
            raise Spot(self._file, self._line).fault(f"a pack may nest at most {MAX_DEPTH} deep. {advice}")


def _unquoted(key: str) -> str:
    if key[0] in "\"'":
        with suppress(ValueError):
            return str(tomllib.loads(f"key = {key}")["key"])
    return key

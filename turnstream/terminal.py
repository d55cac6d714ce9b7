"""Keeps what is printed from being taken as commands to a terminal, whoever typed it."""

import re
from collections.abc import Iterable
from typing import Any, TextIO

# Control codes, changes of writing direction, and halves of a character. A carriage return may end a line,
# or begin what is printed, as a progress bar's does.
_NOT_TEXT = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<!\A)\r(?!\n)"
)


def as_text(text: str) -> str:
    """Each such character is written as in JSON, so JSON keeps its meaning."""
    return _NOT_TEXT.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class TextOnly:
    """Stands in for standard output or standard error."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(as_text(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

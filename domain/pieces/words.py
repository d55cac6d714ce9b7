"""Helpers for sentences and labels.

Rules never see a name or typed text. They write marks, which the engine fills in on the way out.
That is what lets a name be erased without breaking a match.
"""

import re
from collections.abc import Iterable

MARK = re.compile(r"\{(?:seat|text):[\w/-]+\}")


def who(seat: int) -> str:
    """A mark that reads as the name of the player in this seat."""
    return f"{{seat:{seat}}}"


def in_seat_numbers(text: str) -> str:
    """The text with its marks in plain words, for where no names are at hand."""
    numbered = re.sub(r"\{seat:(\d{1,3})\}", lambda mark: f"player {int(mark[1]) + 1}", text)
    return MARK.sub("it", numbered)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 probe', '2 probes'."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    words = [str(item) for item in items]
    return f" {last} ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone: 'Gain 2 VP'."""
    return text[:1].upper() + text[1:]

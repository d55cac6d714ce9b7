"""The one check for anything that a person types."""

import unicodedata
from functools import lru_cache

from domain.contract.refusal import InvalidRequest
from events.people.look_alikes import skeleton, visible

MAX_NAME_LENGTH = 40

# These characters could reverse the writing direction of the text that follows a name.
_DIRECTION_CONTROLS = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}


def one_line(text: str, what: str, most: int) -> str:
    """The text with each run of spaces and line breaks as one space, and without control characters."""
    line = " ".join(_printable(text, keep="\n\r\t").split())
    return _within(line, what, most)


def checked_name(name: str) -> str:
    line = one_line(name, "A name", MAX_NAME_LENGTH)
    # A mark with no letter to sit on, or a format character, shows next to nothing.
    if all(char == " " or unicodedata.category(char) in ("Mn", "Me", "Cf") for char in visible(line)):
        raise InvalidRequest("A name cannot be blank.")
    return line


@lru_cache(5000)
def reads_as(name: str) -> str:
    """The same for two names that a reader could take for each other."""
    return skeleton(visible(name))


def paragraphs(text: str, what: str, most: int) -> str:
    """The text with its line breaks kept, and without control characters."""
    return _within(_printable("\n".join(text.splitlines()), keep="\n\t").strip(), what, most)


def _printable(text: str, keep: str) -> str:
    return "".join(
        char
        for char in unicodedata.normalize("NFC", text)
        if char in keep
        or not (unicodedata.category(char) in ("Cc", "Cs") or ord(char) in _DIRECTION_CONTROLS)
    )


def _within(text: str, what: str, most: int) -> str:
    if len(text) > most:
        raise InvalidRequest(f"{what} may be at most {most} characters long, not {len(text)}.")
    return text

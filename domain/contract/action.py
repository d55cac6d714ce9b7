"""What a seat can do."""

import re
from functools import cache
from typing import Annotated, Self

import msgspec
from msgspec import Meta, Struct

MAX_TEXT_LENGTH = 40

Text = Annotated[str, Meta(title="typed text")] | None
"""The type of an action's optional free-text field. The rules get a mark, a placeholder for the text."""


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


class Action(Struct, frozen=True, tag_field="type", tag=_snake_case, forbid_unknown_fields=True):
    """One complete choice. `BuildShip(probes=1)` is `{"type": "build_ship", "probes": 1}` on the wire."""

    @classmethod
    def type_name(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    @cache
    def text_fields(cls) -> tuple[str, ...]:
        return tuple(field.name for field in msgspec.structs.fields(cls) if field.type == Text)

    def without_text(self) -> Self:
        """The action as `Game.actions` lists it: with its free text left blank."""
        blanks = dict.fromkeys(self.text_fields())
        return msgspec.structs.replace(self, **blanks) if blanks else self


class Choice(Struct, frozen=True):
    """A legal action, with the words on its button."""

    action: Action
    label: str

"""What the types of a content pack are made from."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

Id = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=40)]
Name = Annotated[str, Meta(min_length=1, max_length=40)]


class Component(Struct, frozen=True, forbid_unknown_fields=True):
    """A card, a tile or a whole pack. A misspelt field is refused, and not passed over."""


def require_unique(ids: Iterable[str], among: str) -> None:
    """For a `__post_init__`. `among` names the group, such as "the cards"."""
    for repeated, count in Counter(ids).items():
        if count > 1:
            raise ValueError(f"{repeated!r} appears {count} times among {among}")

"""The content pack's type. The files in content/ are checked against it."""

from typing import Annotated

from turnstream import Meta, Struct


class Content(Struct, frozen=True, forbid_unknown_fields=True):
    target: Annotated[int, Meta(ge=7, le=30)]

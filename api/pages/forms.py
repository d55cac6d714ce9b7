"""Reading the pages' forms."""

from collections.abc import Mapping
from typing import Any

from flask import request
from marshmallow import Schema

from api.auth import caller, remember, required_caller
from api.services import engine
from domain.refusal import InvalidRequest
from events.players import Player
from events.writer import Command


def number(values: Mapping[str, str], name: str) -> int | None:
    text = values.get(name, "").strip()
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise InvalidRequest(f"`{name}` must be a whole number.")
    return int(text)


def form_number(name: str) -> int:
    if (value := number(request.form, name)) is None:
        raise InvalidRequest(f"The form has no `{name}`.")
    return value


def checked(schema: type[Schema], **values: object) -> dict[str, Any]:
    """The values that were given, held to the same shape as in the API."""
    loaded: dict[str, Any] = schema().load(
        {name: value for name, value in values.items() if value is not None}
    )
    return loaded


def entropy() -> str | None:
    """Made by the browser's own script, so that the server does not choose it."""
    return request.form.get("entropy") or None


def caller_or_new_guest() -> Player:
    if not caller():
        remember(*engine().players.create(request.form.get("name", "Guest")))
    return required_caller()


def form_command() -> Command:
    """Each form holds a version, a prompt or a nonce, so the same form twice is a doubled click."""
    fields = sorted(item for item in request.form.items(multi=True) if item[0] != "csrf_token")
    return Command.of(required_caller().id, request.path, repr(fields))

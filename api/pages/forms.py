"""Reading the pages' forms."""

import secrets
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from flask import flash, redirect, request, session
from marshmallow import Schema
from werkzeug import Response

from api import account_actions
from api.auth import caller, caller_token_id, remember, required_caller
from api.pages.onward import this_page
from api.services import commands, services
from domain.contract.refusal import InvalidRequest, Refusal, TooMany
from events.log.writer import Command
from events.people.players import UNNAMED, Player

BROWSER = "A browser"

Page = Callable[..., Response | str]


def shows_refusals(view: Page) -> Page:
    """A refused form is shown again, with the cause above it."""

    @wraps(view)
    def guarded(**arguments: Any) -> Response | str:
        try:
            return view(**arguments)
        except Refusal as refusal:
            if request.method != "POST" or isinstance(refusal, TooMany):
                raise
            flash(str(refusal), "bad")
            return redirect(request.script_root + this_page(), 303)

    return guarded


def field(name: str) -> str:
    return request.form.get(name, "")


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
        # A double click sends two requests with no token. Both must make the same guest.
        nonce = field("nonce") or secrets.token_hex(8)
        new_id = services().store.sign("guest", session["csrf_token"], nonce).hex()[:16]
        remember(*account_actions.sign_up(request.form.get("name", UNNAMED), BROWSER, new_id))
    elif required_caller().is_unnamed and "name" in request.form:
        commands().players.rename(required_caller().id, field("name"), caller_token_id())
    return required_caller()


def form_command() -> Command:
    """Each form holds a version, a prompt or a nonce, so the same form twice is a double click."""
    fields = sorted(item for item in request.form.items(multi=True) if item[0] != "csrf_token")
    return Command.of(required_caller().id, request.path, repr(fields))

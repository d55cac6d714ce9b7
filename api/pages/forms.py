"""Reading the pages' forms."""

import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

from flask import flash, redirect, request, session
from flask_wtf.csrf import generate_csrf
from markupsafe import Markup
from marshmallow import Schema
from werkzeug import Response

from api import account_actions
from api.auth import caller, caller_id, caller_token_id, forget, remember, required_caller, required_caller_id
from api.pages.onward import this_page
from api.services import commands, queries
from domain.contract.refusal import Busy, Forbidden, InvalidRequest, Refusal, TooMany
from events.log.writer import Command
from events.people.players import UNNAMED, Player
from events.people.typed_text import checked_name
from projections.render.quick_jinja import escape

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


def hidden_fields(**values: object) -> Markup:
    """Those that are not None, after the CSRF token and the player for whom the form is drawn."""
    fields = {"csrf_token": generate_csrf(), "player": caller_id(), **values}
    inputs = [
        f'<input type="hidden" name="{name}" value="{escape(value)}">\n'
        for name, value in fields.items()
        if value is not None
    ]
    return Markup("".join(inputs))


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


def checked(schema: type[Schema], /, **values: object) -> dict[str, Any]:
    """The values that were given, held to the same shape as in the API."""
    loaded: dict[str, Any] = schema().load(
        {name: value for name, value in values.items() if value is not None}
    )
    return loaded


def checked_query(schema: type[Schema]) -> dict[str, Any]:
    """A field that a form left empty counts as not given."""
    return checked(schema, **query_given())


def query_given() -> dict[str, Any]:
    """Without the fields that other sites add to a link that is shared there."""
    given = request.args.items()
    return {name: value for name, value in given if value and not re.fullmatch(r"utm_\w+|\w*clid", name)}


def entropy() -> str | None:
    """Made by the browser's own script, so that the server does not choose it."""
    return request.form.get("entropy") or None


def check_whose_form() -> None:
    """A form names the player for whom it was drawn. It must not act for whoever has the browser since."""
    if request.method == "POST" and field("player") and caller_id() not in (None, field("player")):
        raise _someone_else()


@contextmanager
def caller_or_new_guest() -> Iterator[Player]:
    """If the command is refused, neither a new guest nor the name that came with the form is kept."""
    player, name, players = caller(), request.form.get("name"), commands().players
    is_first = False
    gives_name = player is not None and name is not None and checked_name(name) != player.name
    if player is None and not field("player"):
        # A double click sends two requests with no token. Both must make the same guest.
        form = f"{session['csrf_token']} {field('nonce') or secrets.token_hex(8)}"
        # If the form has made its guest before, they may have played since, and must be kept.
        is_first = not queries().players.named(players.guest_of(form))
        remember(*account_actions.sign_up(UNNAMED if name is None else name, BROWSER, form))
    elif gives_name and not required_caller().is_unnamed:
        raise _someone_else()
    elif gives_name:
        players.rename(required_caller().id, field("name"), caller_token_id())
    try:
        yield required_caller()
    except Busy:
        # The command may have been stored even so.
        raise
    except Refusal:
        if is_first:
            players.discard(required_caller().id)
            forget(keep_forms=True)
        elif gives_name:
            players.rename(required_caller().id, UNNAMED)
        raise


def _someone_else() -> Forbidden:
    return Forbidden(f"This browser is now playing as {required_caller().name}. Load the page again.")


def form_command() -> Command:
    """Each form holds a version, a prompt or a nonce, so the same form twice is a double click."""
    fields = sorted(item for item in request.form.items(multi=True) if item[0] != "csrf_token")
    return Command.of(required_caller_id(), request.path, repr(fields))

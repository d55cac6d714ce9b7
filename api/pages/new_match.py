"""The forms that make a match or a fork."""

import secrets
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from api.auth import caller_id, count_new_match
from api.json_body import read_json
from api.pages.forms import caller_or_new_guest, checked, entropy, field, form_command, form_number, number
from api.services import commands, game_named, queries
from api.v1 import schemas
from api.v1.groups import NewGroup
from domain.contract.game import AnyGame
from domain.contract.options import options_schema
from domain.contract.refusal import InvalidRequest
from domain.match import secrecy, undo
from domain.scenarios.scenario import GUIDE, find_scenario
from events.commands.new_matches import CreatedMatch

routes = Blueprint("new_match", __name__)

_DAY = 86400
CLOCK_PRESETS: dict[str, tuple[str, dict[str, Any]]] = {
    "live": ("Live: 10 min, +20 s a turn, up to 20 min", {"bank": 600, "increment": 20, "seconds": 1200}),
    "daily": (
        "Daily: 3 days, +1 day a turn, up to 5",
        {"bank": 3 * _DAY, "increment": _DAY, "seconds": 5 * _DAY},
    ),
    "relaxed": (
        "Relaxed: 7 days, +3 a turn, up to 14",
        {"bank": 7 * _DAY, "increment": 3 * _DAY, "seconds": 14 * _DAY},
    ),
}


@routes.app_template_global()
def nonce() -> str:
    return secrets.token_hex(8)


@routes.app_template_global()
def option_fields(game: type[AnyGame]) -> dict[str, dict[str, Any]]:
    """Each option's schema, with references to enums followed."""
    schema = options_schema(game)
    named = {f"#/$defs/{name}": part for name, part in schema.get("$defs", {}).items()}
    return {
        name: named.get(part.get("$ref") or part.get("anyOf", [{}])[0].get("$ref"), {}) | part
        for name, part in schema["properties"].items()
    }


@routes.get("/games/<game_id>")
def form(game_id: str) -> str:
    game = game_named(game_id)
    return render_template(
        "new_match.html", game=game, clocks=CLOCK_PRESETS, packs=queries().offered_packs.of(game)
    )


@routes.post("/games/<game_id>")
def create(game_id: str) -> Response:
    tables, title = number(request.form, "tables"), field("title").strip()
    is_group = tables not in (None, 1) or bool(title)
    terms = checked(
        NewGroup if is_group else schemas.NewMatch,
        **({"tables": 1 if tables is None else tables, "title": title} if is_group else {}),
        # Whoever opens several tables only hosts them.
        seats=["open" if is_group and kind == "me" else kind for kind in _seats()],
        entropy=entropy(),
        **settings_given(game_named(game_id)),
    )
    with caller_or_new_guest():
        count_new_match()
        if is_group:
            group = commands().classes.create(form_command(), **terms)
            return redirect(url_for("groups.page", group_id=group.id), 303)
        return _open(commands().new_matches.create(form_command(), **terms))


@routes.post("/games/<game_id>/guide")
def start_guide(game_id: str) -> Response:
    guide = find_scenario(game := game_named(game_id), GUIDE).file
    seats = ["me" if seat == guide.seat else "bot:easy" for seat in range(guide.players)]
    terms = checked(
        schemas.NewMatch, game=game.id, seats=seats, scenario=GUIDE, undo="free", entropy=entropy()
    )
    with caller_or_new_guest():
        count_new_match()
        return _open(commands().new_matches.create(form_command(), **terms))


@routes.get("/matches/<match_id>/fork")
def fork_form(match_id: str) -> str:
    reading = queries().matches.read(match_id, caller_id())
    at = number(request.args, "at") or reading.record.version
    secrecy.check_forkable(reading.loaded.match)
    undo.check_decision(reading.loaded.match, reading.loaded.history, at)
    if reading.record.result and at == reading.record.version:
        raise InvalidRequest("The match is over at that position. Choose an earlier one in its replay.")
    return render_template("fork.html", game=reading.loaded.match.installed, reading=reading, at=at)


@routes.post("/matches/<match_id>/fork")
def fork(match_id: str) -> Response:
    body = checked(schemas.NewFork, at=form_number("at"), seats=_seats(), entropy=entropy())
    with caller_or_new_guest():
        count_new_match()
        return _open(commands().new_matches.fork(form_command(), match_id, **body))


def settings_given(game: type[AnyGame]) -> dict[str, Any]:
    """From the fields of settings.html."""
    preset = CLOCK_PRESETS.get(field("clock"))
    clock = dict(preset[1]) if preset else {"seconds": number(request.form, "clock")}
    expiry = {"on_expiry": field("on_expiry")} if field("on_expiry") else {}
    given = {name: field(f"option.{name}") for name in option_fields(game)}
    return {
        "game": game.id,
        "options": {name: _option(game, name, text) for name, text in given.items() if text},
        "pack": field("pack") or None,
        "undo": request.form.get("undo"),
        "visibility": request.form.get("visibility"),
        "clock": clock | expiry if clock["seconds"] else None,
    }


def _seats() -> list[str]:
    return [kind for kind in request.form.getlist("seats") if kind]


def _option(game: type[AnyGame], name: str, text: str) -> object:
    """A free-text option comes as it is. The form writes every other as JSON."""
    schema = option_fields(game)[name]
    return text if schema.get("type") == "string" and "enum" not in schema else read_json(text.encode())


def _open(founded: CreatedMatch) -> Response:
    return redirect(url_for("match.page", match_id=founded.id), 303)

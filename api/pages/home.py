"""The front page, the lobby, a player's own matches and the API's reference."""

from typing import get_args

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from api.auth import caller_id
from api.pages.forms import number
from api.pages.onward import sign_in_link
from api.services import queries
from domain.match.record import Status
from domain.plugins.registry import installed_games

routes = Blueprint("home", __name__)

_A_PAGE = 40


@routes.app_template_global()
def waiting_count() -> int:
    player = caller_id()
    return queries().match_list.count(player, "waiting") if player else 0


@routes.app_template_global()
def next_waiting(other_than: str | None) -> str | None:
    return queries().match_list.next_waiting(caller_id(), other_than)


@routes.get("/")
def front() -> str:
    player = caller_id()
    mine = queries().match_list.of_player(player, limit=4) if player else []
    return render_template("home.html", games=installed_games(), mine=mine)


@routes.get("/lobby")
def lobby() -> str:
    lists, player, offset = queries().match_list, caller_id(), number(request.args, "offset") or 0
    shelves = {status: lists.public(player, status, offset, _A_PAGE) for status in get_args(Status)}
    more = any(len(matches) == _A_PAGE for matches in shelves.values())
    return render_template("lobby.html", shelves=shelves, later=offset + _A_PAGE if more else None)


@routes.get("/me/matches")
def mine() -> Response | str:
    player, offset = caller_id(), number(request.args, "offset") or 0
    if player is None:
        return redirect(sign_in_link())
    matches = queries().match_list.of_player(player, None, offset, _A_PAGE)
    later = offset + _A_PAGE if len(matches) == _A_PAGE else None
    return render_template(
        "my_matches.html", matches=matches, groups=queries().groups.hosted_by(player), later=later
    )


@routes.get("/me/next")
def next_match() -> Response:
    """The match that has waited longest, other than the one that the player is in."""
    player = caller_id()
    if player is None:
        return redirect(sign_in_link())
    match_id = next_waiting(request.args.get("after"))
    return redirect(url_for("match.page", match_id=match_id) if match_id else url_for("home.mine"))


@routes.get("/me/waiting")
def waiting() -> dict[str, object]:
    return {"count": waiting_count(), "player": caller_id()}


@routes.get("/api")
def reference() -> str:
    return render_template("reference.html", spec=current_app.extensions["openapi"].to_dict())

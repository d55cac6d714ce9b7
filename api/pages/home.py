"""The front page, the lobby, a player's own matches and the API's reference."""

from typing import get_args

from flask import Blueprint, current_app, g, redirect, render_template, request, url_for
from werkzeug import Response

from api.auth import caller, caller_id
from api.pages.forms import checked, query_given
from api.pages.onward import sign_in_link
from api.services import game_named, queries
from api.v1.schemas import SearchQuery
from domain.match.record import Status
from domain.plugins.registry import installed_games
from projections.stored.match_list import Matches
from projections.stored.match_search import Search

routes = Blueprint("home", __name__)

_A_PAGE = 40


@routes.app_template_global()
def waiting_matches(other_than: str | None = None) -> list[str]:
    if "waiting" not in g:
        g.waiting = queries().match_list.waiting_for(player) if (player := caller_id()) else []
    return [each for each in g.waiting if each != other_than]


@routes.get("/")
def front() -> str:
    player = caller_id()
    mine = queries().match_list.of_player(player, limit=4) if player else []
    return render_template("home.html", games=installed_games(), mine=mine)


@routes.get("/lobby")
def lobby() -> str:
    lists = queries().match_list
    shelves = {status: lists.find(Search(status), caller_id(), limit=_A_PAGE) for status in get_args(Status)}
    return render_template("lobby.html", shelves=shelves)


@routes.get("/matches")
def search() -> str:
    lists, asked, me = queries().match_list, query_given(), caller()
    name = asked.pop("name", "")
    called = lists.players_called(name) if name else []
    query = checked(SearchQuery, **(asked := asked | ({"player": called[0]} if called else {})))
    game, player = (
        query["game"] and game_named(query["game"]).id,
        None if name and not called else query["player"],
    )
    wanted = Search(query["status"] or "finished", game, player, query["dates"])
    page = (
        lists.find(wanted, caller_id(), query["after"], limit=_A_PAGE)
        if called or not name
        else Matches([], None)
    )
    # A name is shown only if a public match has shown it already.
    known = queries().players.names(called or ([player] if player and page.matches else []))
    return render_template(
        "search.html",
        games=installed_games(),
        search=wanted,
        asked=asked,
        name=name,
        page=page,
        choices={each: f"{own} ({each[:4]})" if len(known) > 1 else own for each, own in known.items()}
        | ({me.id: "me"} if me else {}),
    )


@routes.get("/me/matches")
def mine() -> Response | str:
    if (player := caller_id()) is None:
        return redirect(sign_in_link())
    page = queries().match_list.page_of_player(player, None, request.args.get("after"), limit=_A_PAGE)
    return render_template("my_matches.html", page=page, groups=queries().groups.of_player(player))


@routes.get("/me/next")
def next_match() -> Response:
    """The match that has waited longest, other than the one that the player is in."""
    player = caller_id()
    if player is None:
        return redirect(sign_in_link())
    match_id = next(iter(waiting_matches(request.args.get("after"))), None)
    return redirect(url_for("match.page", match_id=match_id) if match_id else url_for("home.mine"))


@routes.get("/me/waiting")
def waiting() -> dict[str, object]:
    return {"count": len(waiting_matches()), "player": caller_id()}


@routes.get("/api")
def reference() -> str:
    return render_template("reference.html", spec=current_app.extensions["openapi"].to_dict())

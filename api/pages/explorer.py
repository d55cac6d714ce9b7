"""The opening explorer's page."""

from contextlib import suppress
from functools import partial

from flask import Blueprint, Response, render_template, url_for

from api.pages.forms import checked_query
from api.services import game_named, queries
from api.static_files import art_of
from api.v1.history import OpeningsQuery
from domain.contract.refusal import Refusal
from domain.match.match import rules_guard
from projections.render.drawing import draw_parts
from projections.render.frame import Drawing
from projections.stored.game_totals import Who
from projections.stored.openings import DEPTH
from projections.views.explorer import Explored, example_scene, explore

routes = Blueprint("explorer", __name__, url_prefix="/games/<game_id>/openings")

_START = "start"


@routes.get("")
def page(game_id: str) -> str:
    query = checked_query(OpeningsQuery)
    game, line, who, players = (
        game_named(game_id, query["players"]),
        query["line"],
        query["who"],
        query["players"],
    )
    explored = explore(queries().openings, game, **query)
    art = url_for(".art", game_id=game.id, line=line or _START, who=who, players=players or 0, name="")
    return render_template(
        "stats/explorer.html",
        game=game,
        query=query,
        explored=explored,
        drawing=_drawn(explored, art),
        link=partial(url_for, ".page", game_id=game.id, who=None if who == "all" else who, players=players),
        depth=DEPTH,
    )


@routes.get("/art/<line>/<any(all, people, mixed, bots):who>/<int:players>/<path:name>")
def art(game_id: str, line: str, who: Who, players: int, name: str) -> Response:
    """By the line, since the id of the match that is drawn may be a secret."""
    explored = explore(
        queries().openings, game_named(game_id), line.removeprefix(_START), who, players or None
    )
    return art_of(_drawn(explored), name)


def _drawn(explored: Explored, art_address: str = "") -> Drawing | None:
    # The figures stand even if that match can no longer be opened.
    with suppress(Refusal):
        if example := explored.example:
            with rules_guard(example.match):
                return draw_parts(
                    *example_scene(queries().matches.loader, example, explored.moves), art_address
                )
    return None

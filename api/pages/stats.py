"""The pages of figures and charts."""

from flask import Blueprint

routes = Blueprint("stats", __name__)


@routes.get("/stats")
def index() -> str:
    return ""


@routes.get("/matches/<match_id>/stats")
def match(match_id: str) -> str:
    return ""


@routes.get("/games/<game_id>/stats")
def game(game_id: str) -> str:
    return ""


@routes.get("/players/<player_id>")
def player(player_id: str) -> str:
    return ""

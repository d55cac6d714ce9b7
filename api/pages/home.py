"""The front page."""

from flask import Blueprint, render_template

from api.auth import caller_id
from api.services import services
from domain.registry import installed_games

routes = Blueprint("home", __name__)


@routes.get("/")
def front() -> str:
    player = caller_id()
    mine = services().match_list.of_player(player, limit=8) if player else []
    return render_template("home.html", games=installed_games(), mine=mine)

"""Each game's rulebook, its pictures and its files."""

from functools import lru_cache

from flask import Blueprint, Response, render_template, request, send_file, url_for
from markupsafe import Markup

from api.rule_codes import without_rule_codes
from api.services import game_named
from api.static_files import art_of, kept_for_good, stamp_of
from domain.contract.game import AnyGame
from domain.contract.refusal import NotFound, RulesError
from domain.match.match import MissingGame, rules_guard
from domain.scenarios.scenario import GUIDE, Picture, pictures_of, scenario_ids
from projections.render.frame import Drawing
from projections.render.pictures import draw_picture, part_shown
from projections.render.rulebook import as_html, rulebook_text

routes = Blueprint("games", __name__, url_prefix="/games/<game_id>")

_KEPT = 200


@routes.app_template_global()
def game_has(game: type[AnyGame] | MissingGame, name: str) -> bool:
    return not isinstance(game, MissingGame) and (game.folder / name).is_file()


@routes.app_template_global()
def game_file(game: type[AnyGame], name: str) -> str:
    return url_for("games.file", game_id=game.id, name=name, v=stamp_of(game.folder / name))


@routes.app_template_global()
def has_guide(game: type[AnyGame]) -> bool:
    return GUIDE in scenario_ids(game)


@routes.get("/rules")
def rules(game_id: str) -> str:
    game = game_named(game_id)
    for_players, appendix = _rulebook(game, request.script_root)
    if "part" in request.args:
        return for_players
    return render_template("rules.html", game=game, rulebook=for_players + appendix)


@routes.get("/pictures/<name>")
def picture(game_id: str, name: str) -> str:
    game = game_named(game_id)
    shown, drawing = _drawn(game, name, request.script_root)
    part = part_shown(shown, drawing)
    return render_template("picture.html", game=game, entry=shown.entry, part=part, board=drawing.board)


@routes.get("/pictures/<name>/art/<path:file>")
def art(game_id: str, name: str, file: str) -> Response:
    return art_of(_drawn(game_named(game_id), name, request.script_root)[1], file)


@routes.get("/<any('board.css', 'board.js', 'cover.svg'):name>")
def file(game_id: str, name: str) -> Response:
    game = game_named(game_id)
    if not game_has(game, name):
        raise NotFound(f"{game.name} has no {name}.")
    response = send_file(game.folder / name)
    return kept_for_good(response) if request.args.get("v") == stamp_of(game.folder / name) else response


@lru_cache(_KEPT)
def _rulebook(game: type[AnyGame], root: str) -> tuple[Markup, Markup]:
    """Its addresses begin with `root`, so that is part of the cache's key."""

    def address(name: str) -> str:
        return url_for("games.picture", game_id=game.id, name=name)

    for_players, appendix = rulebook_text(game)
    return as_html(without_rule_codes(for_players), address), as_html(appendix, address)


@lru_cache(_KEPT)
def _drawn(game: type[AnyGame], name: str, root: str) -> tuple[Picture, Drawing]:
    try:
        with rules_guard(game.id, kind="the rulebook of"):
            if (shown := pictures_of(game).get(name)) is None:
                raise NotFound(f"The rulebook of {game.name} has no such picture.")
            return shown, draw_picture(shown, url_for("games.art", game_id=game.id, name=name, file=""))
    except RulesError as error:
        raise NotFound(f"{game.name} fails on this picture. The server's log says why.") from error

"""Each game's rulebook and files."""

from functools import cache

from flask import Blueprint, Response, render_template, request, send_file, url_for
from markdown_it import MarkdownIt
from markupsafe import Markup

from api.rule_codes import without_rule_codes
from api.services import game_named
from api.static_files import kept_for_good, stamp_of
from domain.contract.game import AnyGame
from domain.contract.refusal import NotFound
from domain.match.match import MissingGame

routes = Blueprint("games", __name__, url_prefix="/games/<game_id>")


@routes.app_template_global()
def game_has(game: type[AnyGame] | MissingGame, name: str) -> bool:
    return not isinstance(game, MissingGame) and (game.folder / name).is_file()


@routes.app_template_global()
def game_file(game: type[AnyGame], name: str) -> str:
    return url_for("games.file", game_id=game.id, name=name, v=stamp_of(game.folder / name))


@routes.get("/rules")
def rules(game_id: str) -> str:
    game = game_named(game_id)
    if "part" in request.args:
        return _rulebook(game, has_codes=False)
    return render_template("rules.html", game=game, rulebook=_rulebook(game))


@routes.get("/<any('board.css', 'board.js', 'cover.svg'):name>")
def file(game_id: str, name: str) -> Response:
    game = game_named(game_id)
    if not game_has(game, name):
        raise NotFound(f"{game.name} has no {name}.")
    response = send_file(game.folder / name)
    return kept_for_good(response) if request.args.get("v") == stamp_of(game.folder / name) else response


@cache
def _rulebook(game: type[AnyGame], has_codes: bool = True) -> Markup:
    if not game_has(game, "rulebook.md"):
        return Markup("<h1>{}</h1><p>{}</p>").format(game.name, game.summary)
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    text = (game.folder / "rulebook.md").read_text(encoding="utf-8")
    html = markdown.render(text if has_codes else without_rule_codes(text))
    # The content security policy forbids the inline style of a column. Blocks that scroll need a tabindex.
    html = html.replace(' style="text-align:', ' class="align-').replace("<pre>", '<pre tabindex="0">')
    return Markup(html.replace("<table>", '<table tabindex="0">'))

"""Markup in every free text of a pack stays text, on the board, in the history and in charts."""

from html.parser import HTMLParser
from random import Random

import pytest
import tomli_w
from msgspec import inspect

from domain.contract.action import Choice
from domain.contract.event import Viewer
from domain.contract.game import Ask, Result
from domain.contract.scene import Scene
from domain.packs.content import standard_pack
from domain.packs.shapes import Listing, choices_of, fields_of, shape_of
from domain.plugins.custom_pack import read_custom
from domain.plugins.registry import find_game
from events.log.writer import Command
from projections.analytics.game_figures import own_figures
from projections.render.charts import chart_of
from projections.render.drawing import draw_board
from tests.support.samples import OWN_GAMES
from tests.support.store import another_process, roll_all
from turnstream.simulation.play import Simulation, play

MARKUP = "\"'><zz zz="


def marked(data, shape, texts):
    """Ids too, where no pattern forbids it. Equal texts stay equal, so that references hold."""
    kind = choices_of(shape)[0]
    if isinstance(data, dict) and (fields := fields_of(shape)):
        tag = getattr(kind, "tag_field", None)
        return {
            key: value if key == tag else marked(value, fields[key], texts) for key, value in data.items()
        }
    if isinstance(data, list) and isinstance(kind, Listing) and not isinstance(kind, inspect.TupleType):
        return [marked(item, kind.item_type, texts) for item in data]
    if isinstance(kind, inspect.StrType) and not kind.pattern and len(data) > 1:
        return f"{MARKUP}{texts.setdefault(data, len(texts))}"
    return data


def marked_pack(folder, game_id):
    game = find_game(game_id)
    (folder / "pack.toml").write_text(
        tomli_w.dumps(marked(standard_pack(game), shape_of(game.content_type), {}))
    )
    (folder / "turnstream.toml").write_text(tomli_w.dumps({"game": game_id, "name": MARKUP}))
    return read_custom(folder)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.shows_it = False
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        assert "zz" not in [tag, *dict(attributes)], self.get_starttag_text()

    def handle_data(self, data):
        self.shows_it |= "<zz" in data.lower()


@pytest.mark.parametrize("game", OWN_GAMES)
def test_markup_stays_text_on_boards_and_pages(parts, tmp_path, game):
    parts = another_process(parts, content=(tmp_path,))
    custom, http = marked_pack(tmp_path, game), parts.app().test_client()
    table, rng, met = Simulation(custom.game, ("random",) * 2, pack=custom.pack).table(), Random(0), set()
    while True:
        waiting = table.settle(rng)
        seat, question = min(waiting.questions.items()) if isinstance(waiting, Ask) else (0, "the end")
        if question not in met or MARKUP not in met:
            met.add(question)
            choices = tuple(
                Choice(each, table.game.label(table.state, seat, each)) for each in table.actions(seat)
            )
            view = table.game.view(table.state, Viewer(seat))
            board = Page(draw_board(table.game, Scene(view, seat, ("Ada", "Bo"), choices)))
            met |= {MARKUP} if board.shows_it else set()
        if isinstance(waiting, Result):
            break
        table.act_unchecked(seat, rng.choice(table.actions(seat)))
    assert MARKUP in met

    host = Command.of(parts.commands.players.create("Ada")[0].id)
    match = parts.commands.new_matches.create(host, game, ["me", "me"], pack=custom.id).id
    roll_all(parts, match)
    parts.commands.matches.abandon(Command.of(host.player), match)
    for path in (f"/games/{game}", f"/matches/{match}", f"/matches/{match}/audit"):
        assert Page(http.get(path).text).shows_it, path


@pytest.mark.parametrize("game", ["blackout-hong-kong", "high-frontier"])
def test_markup_stays_text_in_charts(parts, tmp_path, game):
    custom = marked_pack(tmp_path, game)
    totals = play(
        Simulation(custom.game, ("standard",) * 2, pack=custom.pack, analysed=True), 0
    ).analysis.totals
    figure = next(each for each in own_figures(custom.game, totals) if each.plot and "<zz" in str(each.rows))
    assert Page(chart_of(parts.queries.charts, figure).narrow).shows_it

import re

import pytest
from msgspec import Struct

from domain.contract.scene import Scene
from domain.table import Table
from projections.render.drawing import draw_board
from tests.toys.gem_bids import GemBids


class View(Struct):
    value: object


@pytest.fixture
def drawn(tmp_path):
    game = Table.start(GemBids, 2).game
    game.folder = tmp_path
    return lambda value, *choices: str(draw_board(game, Scene(View(value), 0, ("Ada", "Bo"), choices)))


@pytest.mark.parametrize(
    ("value", "words"),
    [
        *((empty, "–") for empty in (None, "", [], {})),
        (0, "0"),
        (False, "no"),
        ("<b>", "&lt;b&gt;"),
        ([None, [1, 2]], "– 1 2"),
        ([[], []], "– –"),
        ({"top_card": "Ace", "B2": True}, "Top card Ace B2 yes"),
        ({"players": [7, 9]}, "Players 1 Ada 7 2 Bo 9"),
        ({"players": [7]}, "Players 7"),
    ],
)
def test_any_view_is_shown_in_words(drawn, value, words):
    assert re.sub(r"<[^>]*>", " ", drawn(value)).split() == ["Value", *words.split()]


def test_rows_of_one_length_are_a_grid(drawn):
    assert drawn([["x", None], ["o", "x"], [None, None]]).count("<tr>") == 3

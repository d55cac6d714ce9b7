from domain.codec import to_json
from domain.contract.action import Choice
from domain.contract.scene import Scene
from domain.table import Table
from projections.render.drawing import collect_plays, draw_board
from tests.toys.gem_bids import GemBids, Seal


def test_a_board_reports_what_it_offers_from_imported_macros_and_reused_blocks(tmp_path):
    (tmp_path / "parts.html").write_text("{% macro button(action) %}<a {{ plays(action) }}>{% endmacro %}")
    (tmp_path / "board.html").write_text(
        '{% import "parts.html" as parts %}{% for choice in scene.choices %}'
        '{% call once("outer", seat) %}{% call once("inner") %}'
        "{{ parts.button(choice.action) }}"
        "{% endcall %}{% endcall %}{% endfor %}"
    )
    game = Table.start(GemBids, 2).game
    game.folder = tmp_path

    def offered(seat, *choices):
        with collect_plays() as found:
            draw_board(game, Scene(None, seat, ("Ada", "Bo"), choices))
        return found

    for seat in (0, 0, 1, 1):
        assert offered(seat, Choice(Seal(), "Seal it")) == {to_json([Seal()])}
    assert offered(0) == set()

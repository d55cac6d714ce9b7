from domain.codec import to_json
from domain.contract.action import Choice
from domain.contract.scene import Scene
from domain.table import Table
from projections.render.drawing import draw_parts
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
        return draw_parts(game, Scene(None, seat, ("Ada", "Bo"), choices)).offered

    for seat in (0, 0, 1, 1):
        assert offered(seat, Choice(Seal(), "Seal it")) == {to_json([Seal()])}
    assert offered(0) == set()


def test_a_block_is_drawn_once_for_its_key_unless_it_is_told_otherwise(tmp_path):
    (tmp_path / "board.html").write_text(
        '{% call once("key", unless=seat == 2) %}seat {{ seat }}{% endcall %}'
    )
    game = Table.start(GemBids, 3).game
    game.folder = tmp_path
    drawn = [draw_parts(game, Scene(None, seat, ("Ada", "Bo", "Cy"), ())).board for seat in (0, 2, 1)]
    assert drawn == ["seat 0", "seat 2", "seat 0"]


def test_a_template_fills_the_frames_parts_and_leaves_them_off_the_board(tmp_path):
    (tmp_path / "board.html").write_text(
        "{{ frame.round(2, 9) }}{% call frame.tray() %}{{ names[0] }}{% endcall %}"
        '{% call frame.drawer("shop", "Shop", open=1) %}wares{% endcall %}'
        '{% call frame.art("sky", 4, 3) %}<path/>{% endcall %}'
    )
    game = Table.start(GemBids, 2).game
    game.folder = tmp_path
    drawing = draw_parts(game, Scene(None, 0, ("<b>", "Bo")), "/art/")
    ((file, picture),), (drawer,) = drawing.art.items(), drawing.drawers
    assert (drawing.round, drawing.tray, drawer.body, drawer.is_wanted) == (
        (2, 9),
        "&lt;b&gt;",
        "wares",
        True,
    )
    assert drawing.board.startswith(f'<image href="/art/{file}"')
    assert picture.endswith('viewBox="0 0 4 3"><path/></svg>')

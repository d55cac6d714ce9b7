"""The chart renderer's child process, alone and inside a real web worker."""

import multiprocessing
import re
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from xml.etree import ElementTree

from projections.analytics.figure import Column, Figure, Plot
from projections.render.chart_renderer import ChartRenderer
from projections.render.charts import chart_of
from tests.support.http import ok, play_out, until
from tests.support.server import Server, is_alive


def dot(x):
    return {"data": {"values": [{"x": x}]}, "mark": "point"}


def test_the_renderer_outlives_a_bad_chart_and_the_death_of_its_child():
    others = set(multiprocessing.active_children())
    with closing(ChartRenderer()) as renderer:
        assert set(multiprocessing.active_children()) <= others
        assert renderer.svg({"mark": "no such mark"}) is None
        (child,) = set(multiprocessing.active_children()) - others
        child.kill()
        assert renderer.svg(dot(1)).startswith("<svg")


def test_a_web_worker_answers_while_a_chart_waits_and_leaves_no_child_when_killed(tmp_path):
    def stats_of_a_match(rounds):
        seats = server.match(options={"rounds": rounds})
        play_out(seats)
        return f"/matches/{seats[0].match}/stats"

    with Server(tmp_path) as server, ThreadPoolExecutor() as pool:
        first, second = stats_of_a_match(1), stats_of_a_match(2)
        assert not server.children("multiprocessing")
        assert 'class="marks"' in server.http.get(first).text
        (child,) = server.children("spawn_main")
        child.suspend()
        try:
            page = pool.submit(server.http.get, second)
            assert not wait([page], timeout=0.5).done
            ok(server.nobody.get("/games"))
        finally:
            child.kill()
        assert 'class="marks"' in page.result().text
        (child,) = server.children("spawn_main")
        worker = child.parent()
        children = worker.children()
        worker.kill()
        until(lambda: not any(map(is_alive, children)))
        assert "resource_tracker" not in server.log.read_text()


def test_any_name_is_drawn_as_text():
    names = [
        "a\uffffb",
        "\ufffe\x01\ud800",
        "constructor",
        "__proto__",
        "if",
        "a\u2028b",
        '</text>"\\',
        "\ue000😀",
    ]
    columns = [Column("name", "Who", "text"), Column("x", "Move", "number"), Column("y", "Score", "number")]
    rows = [
        {"name": name, "seat": seat, "x": x, "y": x + seat}
        for x in (1, 2)
        for seat, name in enumerate([*names, "a" + "😀" * 39])
    ]
    bars, lines = Plot("bars", "{name}", "y"), Plot("lines", "x", "y", series="name")
    with closing(ChartRenderer()) as renderer:
        for plot, shown in ((bars, rows[: len(rows) // 2]), (lines, rows)):
            svg = ElementTree.fromstring(
                chart_of(renderer, Figure("id", "", "", columns, shown, plot)).narrow
            )
            texts = [each.text for each in svg.iterfind(".//{*}text")]
            start = texts.index("a\ufffdb")
            *whole, shortened = texts[start : start + len(names) + 1]
            assert whole == ["a\ufffdb", "\ufffd" * 3, *names[2:]]
            assert re.fullmatch("a😀+…", shortened)
            drawn = [each for each in svg.iterfind(".//{*}g") if "role-mark" in each.get("class", "")]
            assert sum(len(each.findall("{*}path")) for each in drawn) == len(names) + 1

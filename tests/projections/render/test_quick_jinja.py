import gc
import shutil
import tempfile
import weakref

import pytest
from jinja2 import DictLoader, Environment

from projections.render.quick_jinja import make_quick

FILES = {
    "page": '{% import "parts" as parts with context %}{{ parts.name() }} {% include "foot" %}',
    "parts": "{% set mark = '!' %}{% macro name() %}{{ view.name }}{{ mark }}{% endmacro %}",
    "foot": '{% import "plain" as plain %}{% macro own() %}{{ plain.a() }}{% endmacro %}{{ own() }}',
    "plain": "{% macro a() %}{{ b() }}{% endmacro %}{% macro b() %}end{% endmacro %}",
}


class View:
    name = "Ada"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def templates(files=FILES, **options):
    made = Environment(loader=DictLoader(files), autoescape=True, **options)
    make_quick(made)
    return made


def test_what_a_page_was_drawn_from_is_freed_without_the_collector():
    page = templates().get_template("page")
    for _ in range(2):
        gc.disable()
        try:
            still_there = weakref.ref(view := View())
            assert page.render(view=view) == "Ada! end"
            del view
            assert still_there() is None
        finally:
            gc.enable()


def test_another_process_compiles_only_what_has_changed(monkeypatch):
    templates().get_template("page").render(view=View())
    later, compiled = templates(FILES | {"foot": "new"}), []
    original = later.compile
    monkeypatch.setattr(later, "compile", lambda *given: compiled.append(given[1]) or original(*given))
    assert (later.get_template("page").render(view=View()), compiled) == ("Ada! new", ["foot"])


def test_a_template_that_was_compiled_with_other_options_is_not_reused():
    files = {"page": "{% if true %}\nA{% endif %}"}
    drawn = [templates(files, trim_blocks=trims).get_template("page").render() for trims in (False, True)]
    assert drawn == ["\nA", "A"]


def test_a_page_is_drawn_after_the_temporary_folder_has_been_cleared(folder):
    made = templates()
    shutil.rmtree(folder)
    assert made.get_template("page").render(view=View()) == "Ada! end"

import gc
import weakref

from jinja2 import DictLoader, Environment

from projections.render.quick_jinja import make_quick

FILES = {
    "page": '{% import "parts" as parts with context %}{{ parts.name() }} {% include "foot" %}',
    "parts": "{% set mark = '!' %}{% macro name() %}{{ view.name }}{{ mark }}{% endmacro %}",
    "foot": '{% import "plain" as plain %}{% macro own() %}{{ plain.a() }}{% endmacro %}{{ own() }}',
    "plain": "{% set word = 'end' %}{% macro a() %}{% block b %}{{ word }}{% endblock %}{% endmacro %}",
}


class View:
    name = "Ada"


def templates():
    made = Environment(loader=DictLoader(FILES), autoescape=True)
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

from types import SimpleNamespace

import pytest

from projections.analytics.figure import Column, Figure, Plot, bar_label, estimate_columns, in_words
from projections.render.charts import chart_of, specification

BLANK_PAINTER = SimpleNamespace(svg=lambda specification: "<svg/>")


def bars(label, value=1.0, low=0.5, high=1.5):
    columns = [Column("label", "Districts", "text"), *estimate_columns("value", "Mean", "number")]
    row = {"label": label, "value": value, "low": low, "high": high}
    return Figure("id", "Title", "", columns, [row], Plot("bars", "{label}", "value"))


def test_the_caption_says_when_an_interval_is_cut_off():
    assert "cut off" not in chart_of(BLANK_PAINTER, bars("Mars")).caption
    assert "cut off" in chart_of(BLANK_PAINTER, bars("Mars", high=3.0)).caption


@pytest.mark.parametrize(("label", "title"), [(3, "Districts"), ("Central", None)])
def test_only_bare_numbers_get_a_title_on_their_axis(label, title):
    assert specification(bars(label))["encoding"]["y"]["title"] == title


def test_a_bot_is_named_in_words():
    figure = bars("bot:standard")
    assert bar_label(figure, figure.rows[0]) == "standard bot"


def test_a_short_time_is_not_rounded_to_nothing():
    assert [in_words(seconds, "seconds") for seconds in (0.04, 1.25, 90)] == ["40 ms", "1.2 s", "1.5 min"]

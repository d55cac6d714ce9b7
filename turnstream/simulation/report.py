"""A simulation's balance report: one HTML file that needs nothing else."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from domain.packs.content import standard_pack
from domain.pieces.words import counted
from projections.analytics.comparison import differences, pack_changes, side_by_side
from projections.analytics.figure import Figure
from projections.analytics.game_figures import counted_figure, general_figures, in_order, own_figures
from projections.analytics.totals import Totals
from projections.render.chart_renderer import ChartRenderer
from projections.render.charts import chart_of
from turnstream.simulation.play import Simulation


class Simulated(NamedTuple):
    simulation: Simulation
    summary: dict[str, Any]
    totals: Totals

    def figures(self) -> list[Figure]:
        note = "What the game counts, such as the cards that were used."
        cells, matches = self.totals["tallies"], self.summary["matches"]
        tallies = in_order(
            counted_figure("tallies", "Tallies", note, "Tally", "Times", cells, matches), "value"
        )
        return [*general_figures(self.totals), *own_figures(self.simulation.game, self.totals), tallies]


def balance_report(tried: Simulated, standard: Simulated | None = None) -> str:
    """With `standard`, the same simulation on the standard pack, it compares the two."""
    simulation, figures = tried.simulation, tried.figures()
    changes = effects = None
    if standard:
        before = standard.figures()
        changes = pack_changes(standard_pack(simulation.game), simulation.pack)
        effects = differences(before, figures, tried.summary["matches"])
        figures = [each for pair in zip(before, figures, strict=True) for each in side_by_side(*pair)]
    # Tallies are of all sorts and sizes, which one chart cannot show.
    figures = [replace(each, plot=None) if each.id == "tallies" else each for each in figures]
    pages = Environment(
        loader=PackageLoader("api"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["counted"] = counted
    styles = (files("api").joinpath("static", name).read_text("utf-8") for name in ("theme.css", "stats.css"))
    with closing(ChartRenderer()) as renderer:
        pages.globals["chart_of"] = partial(chart_of, renderer)
        return pages.get_template("stats/report.html").render(
            simulation=simulation,
            summary=tried.summary,
            style=Markup("\n".join(styles)),
            figures=figures,
            changes=changes,
            effects=effects,
        )

"""Figures over the history, all made from the log."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from projections.render.chart_renderer import ChartRenderer

if TYPE_CHECKING:
    from events.engine import Engine
    from projections.stored.projection import Projection


class Analytics:
    def __init__(self, engine: "Engine") -> None:
        # These load the Redis client. `simulate` and `sql` use this package too, and start faster without.
        from projections.stored.game_totals import GameTotals
        from projections.stored.player_results import PlayerResults
        from projections.stored.ratings import Ratings

        self.totals = GameTotals(engine)
        self.ratings = Ratings(engine)
        self.careers = PlayerResults(engine)
        self.renderer = ChartRenderer()
        self.projections: Sequence[Projection] = (self.totals, self.ratings, self.careers)

"""Figures over the history, all made from the log."""

from collections.abc import Sequence

from events.engine import Engine
from projections.analytics.careers import Careers
from projections.analytics.game_totals import GameTotals
from projections.analytics.painter import Painter
from projections.analytics.ratings import Ratings
from projections.projection import Projection


class Analytics:
    def __init__(self, engine: Engine) -> None:
        self.totals = GameTotals(engine)
        self.ratings = Ratings(engine)
        self.careers = Careers(engine)
        self.painter = Painter()
        self.projections: Sequence[Projection] = (self.totals, self.ratings, self.careers)

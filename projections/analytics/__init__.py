"""Figures over the history, all made from the log."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from projections.analytics.painter import Painter

if TYPE_CHECKING:
    from events.engine import Engine
    from projections.projection import Projection


class Analytics:
    def __init__(self, engine: "Engine") -> None:
        # These load the Redis client. `simulate` and `sql` use this package too, and start faster without.
        from projections.analytics.careers import Careers
        from projections.analytics.game_totals import GameTotals
        from projections.analytics.ratings import Ratings

        self.totals = GameTotals(engine)
        self.ratings = Ratings(engine)
        self.careers = Careers(engine)
        self.painter = Painter()
        self.projections: Sequence[Projection] = (self.totals, self.ratings, self.careers)

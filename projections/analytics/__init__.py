"""Figures over the history, all made from the log."""

from collections.abc import Sequence

from events.engine import Engine
from projections.projection import Projection


class Analytics:
    def __init__(self, engine: Engine) -> None:
        self.projections: Sequence[Projection] = ()

"""The game's own charts, on its statistics page."""

from turnstream import questions

from .components import Content
from .events import CupsLifted
from .state import State


@questions.share("Totals that score", by="Total", of="Scored", order="label")
def scoring_totals(match: questions.Finished[State, Content]) -> questions.Answers:
    """How often each total took the point at a showdown."""
    for showdown in match.each(CupsLifted):
        for seat, total in enumerate(showdown.totals):
            yield questions.Answer(total, seat in showdown.scorers)

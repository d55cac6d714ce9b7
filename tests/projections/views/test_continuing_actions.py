"""What one press plays is one move to Undo and to the recap."""

import pytest

from domain.codec import to_data
from domain.games.high_frontier import actions as a
from domain.games.high_frontier.drawing.flight_plan import plan_flight
from domain.games.high_frontier.game import HighFrontier
from domain.scenarios.scenario import GUIDE, find_scenario
from projections.views.history import latest_moves
from projections.views.recap import recap
from projections.views.undo_offers import offers
from tests.support.store import StoredMatch

SCRIPT = find_scenario(HighFrontier, GUIDE)
ROUTE = SCRIPT.pictures["route"]
FLIGHT = plan_flight(ROUTE.table.game.content, ROUTE.table.scene(0, ROUTE.entry.picks)).shown.plays
FUEL = a.LoadFuel(1, 4)


def play(match, *actions, seat=0):
    for action in actions:
        match.do("act", seat, match.view(seat).prompt.id, to_data(action))
        match.roll()


@pytest.fixture
def match(parts):
    """The guide's rocket, whole and unfuelled."""
    match = StoredMatch.start(parts, "high-frontier", scenario=GUIDE, undo="free").roll()
    for mover, does, _ in SCRIPT.lesson:
        if does == FUEL:
            break
        if mover.kind == "seat":
            play(match, does, seat=mover.seat)
    return match


def told(match, seat):
    return recap(match.reading(seat), latest_moves(match.reading(seat), 50))


def test_the_guides_route_is_the_planners():
    taught = [move.does for move in SCRIPT.lesson_of(SCRIPT.learner)]
    assert taught[taught.index(FUEL) + 1 :][: len(FLIGHT)] == FLIGHT


@pytest.mark.parametrize(
    "press", [[FUEL, *FLIGHT], [a.BeginTrade(1), a.TradeWater("give", 1), a.SendTrade()]]
)
def test_one_press_is_one_move(match, press):
    before = match.record.version
    play(match, press[0])
    first = match.record.version
    play(match, *press[1:])
    assert offers(match.reading(0)).undo.version == before
    assert told(match, 0).own_move == first
    assert "chooses" not in told(match, 0).lines[0].text


def test_a_landing_in_a_later_turn_is_a_move_of_its_own(match):
    play(match, FUEL, *FLIGHT[:-1], a.EndTurn())
    play(match, a.TakeIncome(), a.EndTurn(), seat=1)
    before = match.record.version
    play(match, FLIGHT[-1])
    assert offers(match.reading(0)).undo.version == before


def test_a_rival_gets_the_marks_of_steps_that_have_no_line(match):
    play(match, FUEL, *FLIGHT)
    marked = {key for line in told(match, 1).lines for key in line.marks}
    assert marked >= {step.space for step in FLIGHT if isinstance(step, a.Enter)}

from itertools import pairwise
from statistics import median

import pytest

from tests.screens.matches import Simulated
from tests.screens.measuring import LAPTOP, PHONE, faults_in, measure, open_page
from tests.support.samples import OWN_GAMES


@pytest.mark.parametrize("players", [pytest.param(2, marks=pytest.mark.long), 4])
@pytest.mark.parametrize("game", OWN_GAMES)
def test_every_question_fits_one_screen_and_a_move_costs_under_5_kb(server, visitors, game, players):
    match = Simulated(server, game, players)
    positions, sizes = list(match.positions()), (LAPTOP, PHONE)
    asked = [each for each in positions if 0 in each.record.waits.questions or each.record.result]
    once_each = {each.record.prompt_id(0): each for each in reversed(asked)}
    drawings = [match.drawn(each) for each in reversed(once_each.values())]
    pages = [open_page(visitors, match, size, reduced_motion="reduce") for size in sizes]
    measured = zip(measure(pages, drawings), sizes, strict=True)
    assert [fault for each in measured for fault in faults_in(*each)] == []
    moves = list(pairwise(positions))
    assert median(match.bytes_between(*move) for move in moves[:: len(moves) // 10]) <= 5000

from domain.games.black_hole_explorer.drawing.headlines import sum_up
from domain.games.black_hole_explorer.events.flight import (
    DiceTaken,
    ShipDropped,
    ShipMoved,
    ShipStalled,
    TurnMissed,
)
from domain.games.black_hole_explorer.events.mission import ProbeResolved, ResultEarned
from domain.games.black_hole_explorer.game import BlackHoleExplorer
from domain.table import Table
from projections.render.sentences import joined


def test_a_long_turn_begins_with_its_result_and_adds_up_its_squares():
    turn = [
        ShipStalled(1),
        TurnMissed(1),
        DiceTaken(1, count=4, energy_spent=2, adrift=False),
        ShipMoved(1, 7, 0, 6, "change_orbit_zone"),
        ShipDropped(1, 8, 0, "choice"),
        ShipMoved(1, 8, 5, 5, "plain_square"),
        ProbeResolved(1, 8, (), succeeded=True),
        ResultEarned(1, "slow-clocks"),
    ]
    assert list(sum_up(Table.start(BlackHoleExplorer, players=2).game.content, turn)) == [
        "{seat:1} launches a probe.",
        "{seat:1} earns the result Slow Clocks.",
        "{seat:1} has sat out a turn.",
        "{seat:1} burns 2 energy on dice.",
        "{seat:1} flies 11 squares.",
        "{seat:1} drops to orbit 8.",
    ]


def test_a_failed_launch_is_not_run_together_with_a_good_one():
    turns = [ProbeResolved(1, 8, (), succeeded=False), ProbeResolved(1, 8, (), succeeded=True)]
    told = sum_up(Table.start(BlackHoleExplorer, players=2).game.content, turns)
    assert (
        joined(told, ["{seat:1}"]) == "{seat:1} launches a probe. It falls silent. {seat:1} launches a probe."
    )

import pytest

from tests.domain.games.ultramassive.positions import turns


@pytest.mark.parametrize(
    ("position", "complaint"),
    [
        ({"hand": []}, "cards do not add up"),
        ({"blue": {1: 9}}, "too large"),
        ({"mass_in_orbit": 3}, "do not hold what was placed"),
        ({"counters": -1}, "overspent"),
        ({"mass": 20}, "size does not match"),
        ({"anomalies": ("gate-2",)}, "in order"),
    ],
)
def test_an_impossible_position_is_a_fault(position, complaint):
    table, _ = turns(**position)
    (fault,) = table.game.faults(table.state)
    assert complaint in fault

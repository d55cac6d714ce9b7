from fractions import Fraction

import pytest

from domain.games.high_frontier.actions import Boost, Enter, LoadFuel
from domain.games.high_frontier.rules.fuel import fuel_after, landing_steps, steps_in


def test_hf30_the_landing_table():
    assert [landing_steps(size, Fraction(30)) for size in range(1, 12)] == [
        0,
        0,
        0,
        0,
        3,
        6,
        10,
        15,
        30,
        45,
        60,
    ]


@pytest.mark.parametrize(
    ("size", "consumption", "steps"), [(5, 4, 0), (5, 5, 1), (6, 7, 1), (8, 1, 1), (10, 3, 5)]
)
def test_hf30_landing_steps_round_to_the_nearest_with_halves_up(size, consumption, steps):
    assert landing_steps(size, Fraction(consumption)) == steps


@pytest.mark.parametrize(
    ("wet", "steps", "after"),
    [
        (11, 4, 9),
        (6, 8, "7/2"),
        (2, 1, "17/9"),
        (3, 1, "17/6"),
        (23, 12, 11),
        (32, 1, 30),
        (24, 1, "45/2"),
        ("25/4", 1, "35/6"),
        (1, 3, "2/3"),
    ],
)
def test_hf31_steps_take_mass_down_the_strip(wet, steps, after):
    assert fuel_after(0, Fraction(wet), steps) == Fraction(after)


def test_hf31_a_stack_has_only_the_whole_steps_above_its_dry_mass():
    assert [steps_in(5, Fraction(fuel)) for fuel in (0, "1/4", 1, 2, 7)] == [0, 0, 3, 5, 14]


def test_hf31_wet_mass_is_at_most_32(table):
    table.hand("vasimr")
    table.stack("leo", "arcjet", fuel="61/2")
    table.refuses(LoadFuel(1, 2), "at most 32")
    table.refuses(Boost("vasimr", 1), "at most 32")
    assert table.allows(LoadFuel(1, 1))


def test_hf31_a_moves_fractional_steps_are_added_up_then_rounded_up(table):
    stack = table.stack("leo", "vasimr*", fuel=12)
    table.fly("vasimr")
    fuel = []
    for space in ("polar-climb", "polar-exit", "earth-moon-l1", "leading-escape-burn"):
        table.do(Enter(space))
        fuel.append(stack.fuel)
    assert fuel == [11, 11, 11, 10]

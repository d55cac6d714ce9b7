"""The fuel strip, the mass classes and the landing table, in exact fractions."""

from fractions import Fraction
from functools import cache, lru_cache
from math import floor

from domain.games.high_frontier.state import round_down

MAX_WET_MASS = 32

# HF31: (from wet mass, up to wet mass, steps to a tank). Mass below 1 counts as 1.
STRIP = (
    (0, 2, Fraction(9)),
    (2, 3, Fraction(6)),
    (3, 4, Fraction(4)),
    (4, 6, Fraction(3)),
    (6, 11, Fraction(2)),
    (11, 23, Fraction(1)),
    (23, MAX_WET_MASS, Fraction(1, 2)),
)

# HF32: (heaviest wet mass of the class, change to acceleration).
MASS_CLASSES = ((1, 2), (4, 1), (8, 0), (16, -1), (MAX_WET_MASS, -2))

# HF30: burns to land or lift off, by site size. Smaller sites are free.
LANDING_BURNS = {
    5: Fraction(1, 10),
    6: Fraction(1, 5),
    7: Fraction(1, 3),
    8: Fraction(1, 2),
    9: Fraction(1),
    10: Fraction(3, 2),
    11: Fraction(2),
}


@lru_cache(maxsize=4096)
def _steps_up_to(mass: Fraction | int) -> Fraction:
    """How far along the strip a mass lies."""
    return sum(((min(mass, top) - low) * rate for low, top, rate in STRIP if mass > low), Fraction(0))


@lru_cache(maxsize=16384)
def steps_in(dry_mass: int, fuel: Fraction | int) -> int:
    """The whole steps that a stack can spend."""
    return floor(_steps_up_to(dry_mass + fuel) - _steps_up_to(dry_mass))


@lru_cache(maxsize=16384)
def fuel_after(dry_mass: int, fuel: Fraction, steps: int) -> Fraction:
    """HF31: the tanks left after spending steps. A step that crosses a band is prorated."""
    along = _steps_up_to(dry_mass + fuel) - steps
    low, _, rate = next(band for band in STRIP if along <= _steps_up_to(band[1]))
    return low + (along - _steps_up_to(low)) / rate - dry_mass


@cache
def tanks_for(dry_mass: int, steps: int) -> int | None:
    """The fewest whole tanks that hold so many steps, or None if the stack would be too heavy."""
    room = range(MAX_WET_MASS - dry_mass + 1)
    return next((tanks for tanks in room if steps_in(dry_mass, tanks) >= steps), None)


@cache
def mass_modifier(wet_mass: int) -> int:
    """HF32: the change to acceleration for a wet mass, which is already rounded down."""
    return next((change for heaviest, change in MASS_CLASSES if wet_mass <= heaviest), MASS_CLASSES[-1][1])


@lru_cache(maxsize=4096)
def steps_to_shed(dry_mass: int, fuel: Fraction) -> dict[int, int]:
    """HF46: the fuel steps to jettison to reach each lighter mass class, keyed by its top mass."""
    wet_mass, held = dry_mass + fuel, steps_in(dry_mass, fuel)
    needed = {
        heaviest: floor(_steps_up_to(wet_mass) - _steps_up_to(heaviest + 1)) + 1
        for heaviest, _ in reversed(MASS_CLASSES)
        if dry_mass <= heaviest < round_down(wet_mass)
    }
    return {heaviest: steps for heaviest, steps in needed.items() if steps <= held}


def move_steps(burns: int, consumption: Fraction) -> int:
    """HF31: a move's fractional steps are added up, then rounded up."""
    steps, per = consumption.as_integer_ratio()
    return -(-burns * steps // per)


def landing_steps(size: int, consumption: Fraction) -> int:
    """HF30: the fuel steps to land on a site or lift off. They round to the nearest, halves up."""
    return _rounded_landing(size, *consumption.as_integer_ratio())


@cache
def _rounded_landing(size: int, steps: int, per: int) -> int:
    """Keyed by whole numbers, which hash far faster than a fraction."""
    return floor(LANDING_BURNS.get(size, 0) * Fraction(steps, per) + Fraction(1, 2))

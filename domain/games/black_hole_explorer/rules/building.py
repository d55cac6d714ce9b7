"""Funding and building a ship."""

from functools import cache
from itertools import product

from domain.games.black_hole_explorer.actions import BuildShip
from domain.games.black_hole_explorer.events.base import Events
from domain.games.black_hole_explorer.events.flight import FundingGranted, ShipBuilt
from domain.games.black_hole_explorer.rules.sequence import Context, next_turn
from domain.games.black_hole_explorer.state import ShipStatus, State

MILLIONS_A_PIP = 10
PART_PRICE = 5
MOST_OF_A_PART = 3
ENERGY_AN_ENGINE = 6


def fund(seat: int, die: int) -> FundingGranted:
    """BH1: the budget is one die, at $10 million a pip."""
    return FundingGranted(seat, die, die * MILLIONS_A_PIP)


def cost(design: BuildShip) -> int:
    return sum(design.parts) * PART_PRICE


def flaw(design: BuildShip, funding: int) -> str | None:
    """The rule that a design breaks, if any."""
    if not all(0 <= count <= MOST_OF_A_PART for count in design.parts):
        return f"A ship has from 0 to {MOST_OF_A_PART} of each part (BH2)."
    if cost(design) > funding:
        return f"That ship costs ${cost(design)} million, and you have ${funding} million (BH2)."
    if not (design.engines and design.probes):
        return "A ship needs an engine and a probe (BH21)."
    return None


@cache
def designs(funding: int) -> tuple[BuildShip, ...]:
    counts = product(range(MOST_OF_A_PART + 1), repeat=4)
    every = (BuildShip(probes, shielding, hull, engines) for probes, shielding, hull, engines in counts)
    return tuple(design for design in every if flaw(design, funding) is None)


def build(seat: int, design: BuildShip) -> ShipBuilt:
    """BH3: each engine comes with 6 energy, and the player names the ship."""
    return ShipBuilt(seat, design.name, *design.parts, design.engines * ENERGY_AN_ENGINE, cost(design))


def build_ship(context: Context, state: State, seat: int, design: BuildShip) -> Events:
    """BH21, BH28: play goes on once every ship is built."""
    yield build(seat, design)
    if not state.seats(ShipStatus.FUNDED):
        yield from next_turn(context, state)

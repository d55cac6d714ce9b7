"""Choosing which cards to fly together. Costs are rough, and counted in WT."""

from functools import lru_cache
from itertools import product

from msgspec import Struct

from domain.games.high_frontier.bot.weights import FrontierWeights
from domain.games.high_frontier.components.cards import SUPPORT_DECKS, DeckName, Part, Side
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules.dangers import DIE_FACES, harmful_faces
from domain.games.high_frontier.rules.fuel import mass_modifier, move_steps, tanks_for
from domain.games.high_frontier.state import required

TYPICAL_BURNS = 4
MASS_OF_A_GAP = 2
COST_OF_NO_ACCELERATION = 24.0
COST_BY_LARGEST_LANDING = (20.0, 14.0, 9.0, 4.0, 1.5, 0.5)
"""Small sites are hard to claim, so a rocket that can land on nothing else is worth little."""


class Design(Struct, frozen=True):
    """A choice of cards to fly together. `gaps` are the decks from which it still lacks a card."""

    cost: float
    parts: tuple[Part, ...]
    gaps: tuple[DeckName, ...]

    def uses(self, card: str) -> bool:
        return any(part.card == card for part in self.parts)


class _Bundle(Struct, frozen=True):
    """The totals of some cards, as far as they matter when comparing rockets."""

    parts: tuple[Part, ...]
    gaps: tuple[DeckName, ...]
    mass: int
    hardness: int
    needs: tuple[int, int, int]
    """Generator grade, reactor grade, cooling."""
    solar: bool
    thrust: int
    """The best on any card, for landing."""
    prospectors: tuple[Side, ...]


@lru_cache(maxsize=8192)
def _bundle(content: Content, parts: tuple[Part, ...], gaps: tuple[DeckName, ...] = ()) -> _Bundle:
    sides = [content.side(part) for part in parts]
    thrusters = [side.thruster for side in sides if side.thruster]
    return _Bundle(
        parts,
        gaps,
        mass=sum([side.mass for side in sides]),
        hardness=min([side.hardness for side in sides], default=DIE_FACES),
        needs=(
            max([side.generator for side in sides], default=0),
            max([side.reactor for side in sides], default=0),
            max([side.heat for side in sides], default=0),
        ),
        solar=any(side.solar for side in sides),
        thrust=max([each.thrust + (each.afterburner is not None) for each in thrusters], default=0),
        prospectors=tuple(side for side in sides if side.isru is not None),
    )


def _prospecting_cost(prospectors: tuple[Side, ...], weights: FrontierWeights) -> float:
    def cost(side: Side) -> float:
        isru = side.isru or 0
        return weights.isru * isru + weights.isru_squared * isru**2 - side.buggy - side.raygun / 2

    return min(map(cost, prospectors), default=weights.no_prospector)


@lru_cache(maxsize=8192)
def best_design(
    content: Content, weights: FrontierWeights, pool: tuple[Part, ...], builder: bool = True
) -> Design:
    """The best rocket among these cards: a builder of factories, or a scout with no refinery or crew."""
    by_kind: dict[str, tuple[Part, ...]] = dict.fromkeys([*SUPPORT_DECKS, "crew"], ())
    for part in pool:
        kind = content.kind[part.card]
        by_kind[kind] = (*by_kind.get(kind, ()), part)
    wanted: tuple[DeckName, ...] = (
        ("thruster", "robonaut", "refinery") if builder else ("thruster", "robonaut")
    )
    gaps = tuple(deck for deck in wanted if deck not in by_kind)
    crew = by_kind["crew"] if builder else ()
    options = []
    for chosen in product(*(by_kind[deck] for deck in wanted if deck in by_kind)):
        core = _bundle(content, chosen + crew, gaps)
        supports = _supports(
            content, core.needs, by_kind["generator"], by_kind["reactor"], by_kind["radiator"]
        )
        cruiser = chosen[0] if "thruster" in by_kind else None
        options.append((_cost(content, weights, core, supports, cruiser), core, supports))
    cost, core, supports = min(options, key=lambda option: option[0])
    return Design(cost, tuple(sorted(core.parts + supports.parts)), core.gaps + supports.gaps)


@lru_cache(maxsize=8192)
def _supports(
    content: Content,
    needs: tuple[int, int, int],
    generators: tuple[Part, ...],
    reactors: tuple[Part, ...],
    radiators: tuple[Part, ...],
) -> _Bundle:
    """The lightest supports that meet the needs, or that leave the fewest gaps."""
    options = []
    for generator, reactor in product([None, *generators], [None, *reactors]):
        chosen = [part for part in (generator, reactor) if part]
        sides = [content.side(part) for part in chosen]
        power = max([needs[0], *(side.generator for side in sides)])
        fission = max([needs[1], *(side.reactor for side in sides)])
        lean_on_each_other = generator and reactor and sides[0].reactor and sides[1].generator
        if lean_on_each_other or not (
            _suits(content, generator, power) and _suits(content, reactor, fission)
        ):
            continue
        heat = needs[2] + sum([side.heat for side in sides])
        enough = [part for part in radiators if 0 < heat <= content.side(part).cooling]
        radiator = min(enough, key=lambda part: content.side(part).mass, default=None)
        supplied = zip(SUPPORT_DECKS, (power, fission, heat), (generator, reactor, radiator), strict=True)
        gaps = tuple(deck for deck, needed, part in supplied if needed and not part)
        options.append(_bundle(content, (*chosen, radiator) if radiator else tuple(chosen), gaps))
    return min(options, key=lambda each: (len(each.gaps), each.mass + each.solar / 2, -each.hardness))


def _suits(content: Content, support: Part | None, grade: int) -> bool:
    return support is None or 0 < grade <= content.side(support).output


def _cost(
    content: Content, weights: FrontierWeights, core: _Bundle, supports: _Bundle, cruiser: Part | None
) -> float:
    gaps = len(core.gaps) + len(supports.gaps)
    cost = core.mass + supports.mass + weights.gap * gaps + _prospecting_cost(core.prospectors, weights)
    mass = core.mass + supports.mass + MASS_OF_A_GAP * gaps
    largest = core.thrust + mass_modifier(mass + 1) - 1
    if largest < len(COST_BY_LARGEST_LANDING):
        cost += weights.small_landings * COST_BY_LARGEST_LANDING[max(0, largest)]
    if cruiser is None:
        return cost + weights.no_thruster
    return cost + _cost_of_cruise(
        content, weights, cruiser, mass, supports.solar, min(core.hardness, supports.hardness)
    )


@lru_cache(maxsize=8192)
def _cost_of_cruise(
    content: Content, weights: FrontierWeights, cruiser: Part, mass: int, solar_supports: bool, hardness: int
) -> float:
    side = content.side(cruiser)
    thruster = required(side.thruster)
    tanks = tanks_for(mass, move_steps(TYPICAL_BURNS, thruster.consumption))
    on_sun = side.solar or (solar_supports and side.generator > 0)
    acceleration = thruster.thrust + mass_modifier(mass + (tanks or 0)) - on_sun
    if tanks is None or acceleration < 1:
        return COST_OF_NO_ACCELERATION
    slowness = weights.slow_cruise * TYPICAL_BURNS / acceleration
    return weights.cruise_fuel * tanks + slowness + (harmful_faces(acceleration, hardness) > 0)

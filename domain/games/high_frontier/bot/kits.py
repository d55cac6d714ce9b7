"""Choosing which cards to fly together. Costs are rough, and counted in WT."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from msgspec import Struct

from domain.games.high_frontier.components import Content, DeckName, Part, Side
from domain.games.high_frontier.fuel import mass_modifier, move_steps, tanks_for
from domain.games.high_frontier.rules.dangers import harmful_faces

TYPICAL_BURNS = 4
COST_OF_A_GAP = 7.0
"""What a missing card is reckoned at, its mass included."""
COST_OF_NO_ENGINE = 24.0
COST_BY_LARGEST_LANDING = (20.0, 14.0, 9.0, 4.0, 1.5, 0.5)
"""Small sites are hard to claim, so a rocket that can land on nothing else is worth little."""

_Slot = tuple[Part, Side] | None


class Kit(Struct, frozen=True):
    cost: float
    parts: tuple[Part, ...]
    gaps: tuple[DeckName, ...]

    def uses(self, card: str) -> bool:
        return any(part.card == card for part in self.parts)


@lru_cache(maxsize=16384)
def best_kit(content: Content, pool: tuple[Part, ...], builder: bool = True) -> Kit:
    """The best rocket among these cards: a builder, or else a scout, which has no refinery and no crew."""
    slots: dict[str, list[_Slot]] = {kind: [] for kind in set(content.kind.values())}
    for part in pool:
        slots[content.kind[part.card]].append((part, content.side(part)))
    crew = slots["crew"][0] if builder and slots["crew"] else None
    refineries = slots.get("refinery") if builder else None
    kits = []
    for thruster, robonaut, refinery in product(
        slots.get("thruster") or [None], slots.get("robonaut") or [None], refineries or [None]
    ):
        wanted: list[tuple[DeckName, bool]] = [
            ("thruster", not thruster),
            ("robonaut", not robonaut),
            ("refinery", builder and not refinery),
        ]
        core = [slot for slot in (thruster, robonaut, refinery, crew) if slot]
        for supports, lacking in _supports([side for _, side in core], slots):
            gaps = (*(deck for deck, missing in wanted if missing), *lacking)
            sides = [side for _, side in core + supports]
            cost = _cost(sides, thruster[1] if thruster else None, len(gaps))
            kits.append((cost, [part for part, _ in core + supports], gaps))
    cost, parts, gaps = min(kits, key=lambda kit: kit[0])
    return Kit(cost, tuple(sorted(parts)), gaps)


def _supports(
    core: list[Side], slots: dict[str, list[_Slot]]
) -> Iterator[tuple[list[tuple[Part, Side]], list[DeckName]]]:
    """Each choice of a generator and a reactor, with a radiator to suit, and the decks still lacking."""
    for generator, reactor in product([None, *slots.get("generator", ())], [None, *slots.get("reactor", ())]):
        chosen = [slot for slot in (generator, reactor) if slot]
        sides = core + [side for _, side in chosen]
        power = max([side.generator for side in sides], default=0)
        fission = max([side.reactor for side in sides], default=0)
        if (generator and not 0 < power <= generator[1].output) or (
            reactor and not 0 < fission <= reactor[1].output
        ):
            continue
        if generator and reactor and generator[1].reactor and reactor[1].generator:
            continue
        lacking: list[DeckName] = []
        if power and not generator:
            lacking.append("generator")
        if fission and not reactor:
            lacking.append("reactor")
        if heat := max([side.heat for side in core], default=0) + sum(side.heat for _, side in chosen):
            enough = [slot for slot in slots.get("radiator", ()) if slot and slot[1].cooling >= heat]
            if enough:
                chosen.append(min(enough, key=lambda slot: (slot[1].mass, -slot[1].hardness)))
            else:
                lacking.append("radiator")
        yield chosen, lacking


def _cost(sides: list[Side], cruiser: Side | None, gaps: int) -> float:
    mass = sum([side.mass for side in sides])
    cost = mass + COST_OF_A_GAP * gaps
    # A gap will be filled by a card of some mass, which the engine must then push.
    mass += 2 * gaps
    prospector = min((side for side in sides if side.isru is not None), key=_poorness, default=None)
    cost += _poorness(prospector) if prospector else 6
    thrusts = [
        side.thruster.thrust + (side.thruster.afterburner is not None) for side in sides if side.thruster
    ]
    largest = max(thrusts, default=0) + mass_modifier(mass + 1) - 1
    if largest < len(COST_BY_LARGEST_LANDING):
        cost += COST_BY_LARGEST_LANDING[max(0, largest)]
    if cruiser is None or cruiser.thruster is None:
        return cost + 9
    tanks = tanks_for(mass, move_steps(TYPICAL_BURNS, cruiser.thruster.consumption))
    on_sun = any(side.solar for side in sides) and (cruiser.solar or cruiser.generator > 0)
    acceleration = cruiser.thruster.thrust + mass_modifier(mass + (tanks or 0)) - on_sun
    if tanks is None or acceleration < 1:
        return cost + COST_OF_NO_ENGINE
    fragile = harmful_faces(acceleration, min([side.hardness for side in sides])) > 0
    return cost + tanks + 1.5 * TYPICAL_BURNS / acceleration + fragile


def _poorness(prospector: Side) -> float:
    return 1.5 * (prospector.isru or 0) - prospector.buggy - prospector.raygun / 2

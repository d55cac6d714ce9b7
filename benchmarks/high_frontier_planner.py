"""Times High Frontier's route planner on the full map: `python benchmarks/high_frontier_planner.py`.

A question is one stack and one destination, answered with the cheapest and the fastest route. The times
are CPU time. "Cold" empties the planner's tables before each question, as in a server that has just started.
"""

import sys
import time
from fractions import Fraction
from statistics import median

from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.game import HighFrontier
from domain.games.high_frontier.rules.routes import legs
from domain.games.high_frontier.rules.routes.planner import Planner
from domain.games.high_frontier.state import Stack
from domain.packs.content import standard_content

LIMIT_MS = 200
CONTENT = standard_content(HighFrontier)
BUILDER = "rotary-drill-rover carbonyl-process regenerative-fuel-cell heavy-lift-guild"

# (place, cards with the thruster first and a star for black, tanks)
STACKS = [
    ("leo", f"hall-thruster {BUILDER}", 7),
    ("leo", f"gridded-ion-engine {BUILDER}", 22),
    ("leo", f"solar-sail {BUILDER}", 4),
    ("leo", "solar-moth kinetic-penetrator", 12),
    ("leo", "heavy-lift-guild", 31),
    ("occator", "vasimr* heavy-lift-guild", 29),
    ("vesta", "fission-fragment-rocket* aluminium-panels", 29),
    ("psyche", "mass-driver* water-sublimator", 14),
]


def milliseconds(place: str, cards: str, tanks: int, goal: str, cold: bool) -> float:
    parts = [Part(card.rstrip("*"), card.endswith("*")) for card in cards.split()]
    if cold:
        legs.cheapest_legs.cache_clear()
        legs.fewest_burns_to.cache_clear()
    started = time.process_time()
    planner = Planner(CONTENT, 1, Stack(place, tuple(sorted(parts)), Fraction(tanks)), parts[0].card)
    planner.route(goal, "cheapest")
    planner.route(goal, "fastest")
    return 1000 * (time.process_time() - started)


def main() -> int:
    slowest = 0.0
    for name, cold in (("cold", True), ("warm", False)):
        times = {
            (*stack, goal): milliseconds(*stack, goal, cold) for stack in STACKS for goal in CONTENT.map.site
        }
        worst = max(times, key=times.__getitem__)
        print(f"{name}: {len(times)} questions, median {median(times.values()):.0f} ms,", end=" ")
        print(f"slowest {times[worst]:.0f} ms ({worst[1].split()[0]}, {worst[0]} to {worst[3]})")
        slowest = max(slowest, times[worst])
    return int(slowest > LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())

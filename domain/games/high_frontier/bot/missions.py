"""Choosing where a rocket should go: the most VP for each turn spent."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import Literal
from zlib import crc32

from msgspec import Struct

from domain.games.high_frontier.bot.weights import FrontierWeights
from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.components.map import Site, SpaceMap
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules.dangers import DIE_FACES, harmful_faces
from domain.games.high_frontier.rules.ending import FACTORY_POINTS, PROJECT_POINTS
from domain.games.high_frontier.rules.fuel import MASS_CLASSES, move_steps, tanks_for
from domain.games.high_frontier.rules.rockets import Capabilities, Engine, capabilities_of
from domain.games.high_frontier.rules.routes.legs import Course, courses_from
from domain.games.high_frontier.rules.site_actions import water_yield
from domain.games.high_frontier.state import State

CREW_HOME_POINTS = 1.2
FASTEST_CLASS = 7
"""Higher accelerations are treated as this one, since fuel runs out before more burns are of use."""
LONGEST_WAIT = 6
"""No more turns than this are spent mining fuel."""

Supply = Literal["home", "factory", "site", "none"]


class SiteOwnership(Struct, frozen=True, cache_hash=True):
    """Which sites are taken, and which of one seat's own still need work."""

    gone: frozenset[str]
    unbuilt: frozenset[str]
    """Its own claims with no factory."""
    bare_factories: frozenset[str]
    """Its own factories with no project."""

    @classmethod
    def of(cls, state: State, seat: int) -> "SiteOwnership":
        own = [(site, claim) for site, claim in state.claims.items() if claim.seat == seat]
        return cls(
            frozenset([*state.claims, *state.closed_sites]),
            frozenset([site for site, claim in own if not claim.factory]),
            frozenset([site for site, claim in own if claim.factory and not claim.project]),
        )


class MissionGoal(Struct, frozen=True, gc=False):
    points: float
    orbit: str
    site: Site | None
    """None if there is no need to land."""


class Mission(Struct, frozen=True):
    merit: float
    goal: MissionGoal
    tanks: int
    """To be taken on before leaving."""
    engine: Engine | None = None
    """None for a trip across the surface, or for none at all."""
    course: Course = Course()


@lru_cache(maxsize=4096)
def _open_goals(
    content: Content, weights: FrontierWeights, parts: tuple[Part, ...]
) -> tuple[tuple[str, MissionGoal], ...]:
    """What each site would be worth to this rocket if it were still unclaimed."""
    capabilities = capabilities_of(content, parts)
    salt = crc32(" ".join(part.card for part in parts).encode())
    goals = []
    for site in content.map.sites:
        able = [each for each in capabilities.prospectors if each.isru <= site.hydration]
        if not able:
            continue
        miss = max(0, DIE_FACES - site.size) / DIE_FACES
        odds = (1 - miss ** (2 if any(each.buggy for each in able) else 1)) ** weights.sure_claim
        points = _token_points(weights, site) + (
            _factory_points(weights, capabilities, site) if capabilities.factory_cards else 0
        )
        bias = 1 + crc32(site.id.encode(), salt) % 100 / (100 / weights.bias)
        lands = bool(capabilities.factory_cards) or not any(each.raygun for each in able)
        goals.append((site.id, MissionGoal(odds * points * bias, site.orbit, site if lands else None)))
    return tuple(sorted(goals, key=lambda goal: -goal[1].points))


def _token_points(weights: FrontierWeights, site: Site) -> float:
    return weights.token * (2 if site.science else 1)


def _factory_points(weights: FrontierWeights, capabilities: Capabilities, site: Site) -> float:
    return _token_points(weights, site) + weights.factory * (
        FACTORY_POINTS + PROJECT_POINTS * bool(capabilities.crew)
    )


def _goals(
    content: Content, weights: FrontierWeights, parts: tuple[Part, ...], ownership: SiteOwnership
) -> list[MissionGoal]:
    capabilities, space_map = capabilities_of(content, parts), content.map
    goals = [goal for site, goal in _open_goals(content, weights, parts) if site not in ownership.gone]
    if capabilities.factory_cards:
        for site in map(space_map.site.__getitem__, sorted(ownership.unbuilt)):
            points = _factory_points(weights, capabilities, site) + _token_points(weights, site)
            goals.append(MissionGoal(weights.site_claimed_already * points, site.orbit, site))
    elif capabilities.crew:
        for site in map(space_map.site.__getitem__, sorted(ownership.bare_factories)):
            goals.append(MissionGoal(PROJECT_POINTS + CREW_HOME_POINTS, site.orbit, site))
        goals.append(MissionGoal(CREW_HOME_POINTS, space_map.home, None))
    return sorted(goals, key=lambda goal: -goal.points)


@lru_cache(maxsize=65536)
def _surface_steps(
    engines: tuple[Engine, ...], dry: int, size: int, sunlight: int, wet: int | None
) -> int | None:
    """The cheapest landing or lift-off. With no wet mass given, it arrives with just enough fuel."""
    costs = []
    for engine in engines:
        steps = engine.surface_steps([size])
        if engine.acceleration(wet or dry + 1 + (tanks_for(dry, steps) or 0), sunlight) > size:
            costs.append(steps)
    return min(costs, default=None)


class _Trip:
    """A rocket about to leave, with the figures that all its possible missions share."""

    def __init__(
        self,
        space_map: SpaceMap,
        weights: FrontierWeights,
        capabilities: Capabilities,
        place: str,
        steps: int,
        wet_mass: int,
        supply: Supply,
    ) -> None:
        self.space_map, self.weights, self.capabilities = space_map, weights, capabilities
        self.steps, self.wet_mass, self.supply = steps, wet_mass, supply
        self.place, self.site = place, space_map.site.get(place)
        self.orbit = self.site.orbit if self.site else place
        isru = min((each.isru for each in capabilities.prospectors), default=None)
        self.mined = water_yield(self.site, isru) if self.site and isru is not None else 0
        self.cruises = list(self._cruises())

    def _cruises(self) -> Iterator[tuple[Engine, int, int, dict[str, tuple[Course, ...]]]]:
        """For each engine and mass class: (engine, heaviest wet mass, steps to lift off, courses)."""
        classes = [heaviest for heaviest, _ in MASS_CLASSES if heaviest >= self.wet_mass]
        # The afterburner is lit only where nothing else cools the engine.
        engines = {engine.card: engine for engine in reversed(self.capabilities.engines)}
        for engine in engines.values():
            for heaviest in classes[: 1 if self.supply == "none" else None]:
                lift = self._surface_steps(self.site, heaviest)
                acceleration = engine.acceleration(heaviest, self.space_map.sunlight[self.orbit])
                if lift is not None:
                    yield engine, heaviest, lift, self._courses(acceleration)

    def _courses(self, acceleration: int) -> dict[str, tuple[Course, ...]]:
        fragile = harmful_faces(acceleration, self.capabilities.hardness) > 0
        return courses_from(self.space_map, self.orbit, min(acceleration, FASTEST_CLASS), fragile)

    def _surface_steps(self, site: Site | None, wet_mass: int | None = None) -> int | None:
        if site is None:
            return 0
        capabilities = self.capabilities
        return _surface_steps(
            capabilities.engines, capabilities.dry_mass, site.size, self.space_map.sunlight[site.id], wet_mass
        )

    def _refuelling(self, steps: int, heaviest: int) -> tuple[int, float] | None:
        """(tanks, turns) to have so many steps aboard, within a mass class."""
        if steps <= self.steps:
            return 0, 0
        dry = self.capabilities.dry_mass
        full = tanks_for(dry, steps)
        if full is None or dry + full > heaviest:
            return None
        tanks = max(1, dry + full - self.wet_mass)
        if self.supply == "home":
            return tanks, tanks * self.weights.turns_a_bought_tank
        if self.supply == "factory":
            return tanks, 0.5 + tanks / 100
        if self.supply == "site" and 0 < tanks <= self.mined * LONGEST_WAIT:
            return tanks, -(-tanks // self.mined)
        return None

    def missions(self, goal: MissionGoal, most_turns: float) -> Iterator[Mission]:
        """The ways to a goal, less those that plainly take too long."""
        site, weights = goal.site, self.weights
        if self.place == (site.id if site else goal.orbit):
            yield Mission(goal.points / weights.overhead_turns, goal, 0)
            return
        hazard = bool(site and site.hazard)
        if (
            site
            and self.site
            and self.capabilities.has_buggy
            and site.id in self.space_map.overland[self.place]
        ):
            yield Mission(
                goal.points / (weights.overhead_turns + 0.5 + hazard * weights.turns_a_hazard), goal, 0
            )
            return
        landing = self._surface_steps(site)
        if landing is None:
            return
        for engine, heaviest, lift, courses in self.cruises:
            for course in courses.get(goal.orbit, ()):
                if len(course.legs) >= most_turns:
                    break
                steps = lift + landing
                for leg in course.legs:
                    steps += engine.lighting_steps + move_steps(leg.burns, engine.consumption)
                if (refuelling := self._refuelling(steps, heaviest)) is None:
                    continue
                tanks, turns = refuelling
                turns += len(course.legs) + weights.turns_a_hazard * (course.hazards + hazard) + steps / 100
                yield Mission(goal.points / (weights.overhead_turns + turns), goal, tanks, engine, course)


@lru_cache(maxsize=4096)
def best_mission(
    content: Content,
    weights: FrontierWeights,
    parts: tuple[Part, ...],
    place: str,
    steps: int,
    wet_mass: int,
    supply: Supply,
    ownership: SiteOwnership,
) -> Mission | None:
    capabilities = capabilities_of(content, parts)
    if not capabilities.prospectors:
        return None
    trip, best = _Trip(content.map, weights, capabilities, place, steps, wet_mass, supply), None
    for goal in _goals(content, weights, parts, ownership):
        most_turns = goal.points / best.merit - weights.overhead_turns if best else inf
        if most_turns <= 0:
            break
        for mission in trip.missions(goal, most_turns):
            if best is None or mission.merit > best.merit:
                best = mission
    return best

"""Where one space move can go, and estimates built on that. All of it depends on the map alone."""

import heapq
from functools import lru_cache

from msgspec import Struct

from domain.games.high_frontier.components.map import SpaceMap
from domain.pieces.paths import lowest_costs


class Leg(Struct, frozen=True, gc=False):
    """One space move. Its path begins with the space that it leaves."""

    burns: int
    hazards: int
    belts: int
    path: tuple[str, ...]

    @property
    def end(self) -> str:
        return self.path[-1]


@lru_cache(maxsize=8)
def _steps(space_map: SpaceMap) -> dict[tuple[str | None, str], list[tuple[str, int, bool, bool]]]:
    """By (came from, here): each next space, with its burns and whether it is a hazard or a belt."""
    return {
        (came_from, here): [
            (to, space_map.burns(came_from, here, to), risk == "hazard", risk == "belt")
            for to in exits
            if to != came_from
            for risk in [space_map.space[to].risk]
        ]
        for here, exits in space_map.exits.items()
        for came_from in (None, *exits)
    }


@lru_cache(maxsize=4096)
def legs_from(space_map: SpaceMap, so_far: tuple[str, ...], most_burns: int) -> tuple[Leg, ...]:
    """HF14: every way to go on from a path, by rising burns. Among equals, only the safest is kept."""
    steps = _steps(space_map)
    best: dict[tuple[str, int], tuple[int, int, int, tuple[str, ...]]] = {}
    unexplored = [(so_far, 0, 0, 0)]
    while unexplored:
        path, burns, hazards, belts = unexplored.pop()
        for space, more, hazard, belt in steps[path[-2] if len(path) > 1 else None, path[-1]]:
            if burns + more > most_burns or space in path:
                continue
            onward, key = (*path, space), (space, burns + more)
            found = (hazards + hazard, belts + belt, len(onward), onward)
            if key not in best or found < best[key]:
                best[key] = found
            unexplored.append((onward, burns + more, found[0], found[1]))
    legs = (
        Leg(burns, hazards, belts, path[len(so_far) - 1 :])
        for (_, burns), (hazards, belts, _, path) in best.items()
    )
    return tuple(sorted(legs, key=lambda leg: leg.burns))


@lru_cache(maxsize=2048)
def cheapest_legs(
    space_map: SpaceMap, so_far: tuple[str, ...], most_burns: int, shun_hazards: bool, shun_belts: bool
) -> tuple[Leg, ...]:
    """To each space, the move of fewest burns, by rising burns. Far quicker than `legs_from`.

    Dijkstra's search cannot keep a path from crossing itself. On a map where that would save a burn,
    by a free loop that comes back to an intersection along its other lane, every path is tried instead.
    """
    steps, settled = _steps(space_map), set()
    best: dict[str, Leg] = {}
    nearest = [(0, 0, 0, 0, so_far, (so_far[-2] if len(so_far) > 1 else None, so_far[-1]))]
    while nearest:
        burns, hazards, belts, length, path, heading = heapq.heappop(nearest)
        if heading in settled:
            continue
        settled.add(heading)
        here = heading[1]
        if length and here not in best:
            best[here] = Leg(burns, hazards, belts, path[len(so_far) - 1 :])
        for space, more, hazard, belt in steps[heading]:
            if burns + more > most_burns or (hazard and shun_hazards) or (belt and shun_belts):
                continue
            if (entering := (here, space)) not in settled and space not in so_far:
                onward = (burns + more, hazards + hazard, belts + belt, length + 1, (*path, space), entering)
                heapq.heappush(nearest, onward)
    if all(len(set(leg.path)) == len(leg.path) for leg in best.values()):
        return tuple(best.values())
    everything = legs_from(space_map, so_far, most_burns)
    return tuple(
        leg for leg in everything if not ((leg.hazards and shun_hazards) or (leg.belts and shun_belts))
    )


@lru_cache(maxsize=512)
def fewest_burns_to(space_map: SpaceMap, goal: str) -> dict[str, int]:
    """The fewest burns to the goal from each place, with no limit on turns and free landings."""

    def ways_into(place: str) -> list[tuple[str, int]]:
        if place in space_map.site:
            return [(other, 0) for other in (space_map.site[place].orbit, *space_map.overland[place])]
        entering = int(space_map.space[place].kind == "burn")
        return [(other, entering) for other in space_map.exits[place]] + [
            (site, 0) for site in space_map.below[place]
        ]

    return lowest_costs([goal], ways_into)


class Course(Struct, frozen=True, gc=False):
    """Moves on consecutive turns, for a rocket whose acceleration is taken to stay the same."""

    legs: tuple[Leg, ...] = ()
    burns: int = 0
    hazards: int = 0
    belts: int = 0


@lru_cache(maxsize=8192)
def _direct_legs(space_map: SpaceMap, origin: str, acceleration: int, shun_belts: bool) -> tuple[Leg, ...]:
    direct: dict[str, Leg] = {}
    for leg in legs_from(space_map, (origin,), acceleration):
        if not (shun_belts and leg.belts):
            direct.setdefault(leg.end, leg)
    return tuple(direct.values())


@lru_cache(maxsize=4096)
def courses_from(
    space_map: SpaceMap, origin: str, acceleration: int, shun_belts: bool
) -> dict[str, tuple[Course, ...]]:
    """For each space: the fastest course, then each slower one that saves burns.

    Rockets of equal acceleration share one cached table, which keeps the bots quick. It holds no lists, since
    the garbage collector would visit each one, and stall a bot for half a second once the cache is full.
    """
    courses: dict[str, tuple[Course, ...]] = {origin: (Course(),)}
    improved = {origin: Course()}
    while improved:
        starts, improved = improved, {}
        for start, course in starts.items():
            for leg in _direct_legs(space_map, start, acceleration, shun_belts):
                end, burns = leg.path[-1], course.burns + leg.burns
                if end in courses and burns >= courses[end][-1].burns:
                    continue
                hazards, belts = course.hazards + leg.hazards, course.belts + leg.belts
                rival = improved.get(end)
                if rival is None or (burns, hazards, belts) < (rival.burns, rival.hazards, rival.belts):
                    improved[end] = Course((*course.legs, leg), burns, hazards, belts)
        for end, course in improved.items():
            courses[end] = (*courses.get(end, ()), course)
    return courses

"""The map: spaces joined by lanes, and the sites below them."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from domain.pieces.components import Component, Id, Name, require_unique

Spectral = Literal["C", "S", "M", "V", "D"]
Risk = Literal["hazard", "belt"]

BURNS_TO_TURN = 2
LARGEST_PICTURE = 20_000

Coordinate = Annotated[int, Meta(ge=-LARGEST_PICTURE, le=LARGEST_PICTURE)]


class Zone(Component, frozen=True):
    id: Id
    name: Name
    solar: Annotated[int, Meta(ge=-20, le=20)]
    edge: Coordinate


class Space(Component, frozen=True):
    id: Id
    name: Name
    kind: Literal["burn", "hohmann", "lagrange"]
    zone: Id
    x: Coordinate
    y: Coordinate
    risk: Risk | None = None


class Site(Component, frozen=True):
    id: Id
    name: Name
    orbit: Id
    size: Annotated[int, Meta(ge=1, le=11)]
    spectral: Spectral
    hydration: Annotated[int, Meta(ge=0, le=4)]
    x: Coordinate
    y: Coordinate
    science: bool = False
    hazard: bool = False


class World(Component, frozen=True):
    name: Name
    look: Literal["rock", "cloud", "ocean", "rust", "ringed"]
    x: Coordinate
    y: Coordinate
    radius: Annotated[int, Meta(ge=1, le=LARGEST_PICTURE)]


class SpaceMap(Component, frozen=True, eq=False, dict=True):
    """A place is a space or a site. Maps compare by identity, so that one can be a cache key."""

    home: Id
    width: Annotated[int, Meta(ge=100, le=LARGEST_PICTURE)]
    height: Annotated[int, Meta(ge=100, le=LARGEST_PICTURE)]
    zones: tuple[Zone, ...]
    spaces: tuple[Space, ...]
    lanes: tuple[Annotated[tuple[Id, ...], Meta(min_length=2)], ...]
    sites: Annotated[tuple[Site, ...], Meta(min_length=1)]
    ground_routes: tuple[tuple[Id, Id], ...] = ()
    worlds: tuple[World, ...] = ()

    def __post_init__(self) -> None:
        require_unique([each.id for each in self.spaces] + [each.id for each in self.sites], "the places")
        links = [" to ".join(sorted(pair)) for lane in self.lanes for pair in pairwise(lane)]
        require_unique(links, "the lanes")
        on_lanes = [space for lane in self.lanes for space in lane]
        for kind, known, named in (
            ("space", set(self.space), [self.home, *on_lanes, *(site.orbit for site in self.sites)]),
            ("site", set(self.site), [site for route in self.ground_routes for site in route]),
            ("zone", {zone.id for zone in self.zones}, [space.zone for space in self.spaces]),
        ):
            for name in named:
                if name not in known:
                    raise ValueError(f"there is no {kind} {name!r}")

    @cached_property
    def space(self) -> dict[str, Space]:
        return {space.id: space for space in self.spaces}

    @cached_property
    def site(self) -> dict[str, Site]:
        return {site.id: site for site in self.sites}

    @cached_property
    def place(self) -> dict[str, Space | Site]:
        return {**self.space, **self.site}

    @cached_property
    def exits(self) -> dict[str, dict[str, int]]:
        """Each space's neighbours, with the number of the lane that leads to each."""
        exits: dict[str, dict[str, int]] = {space: {} for space in self.space}
        for number, lane in enumerate(self.lanes):
            for one, other in pairwise(lane):
                exits[one][other] = exits[other][one] = number
        return exits

    @cached_property
    def below(self) -> dict[str, tuple[str, ...]]:
        """The sites that can be landed on from each place."""
        return {place: tuple(site.id for site in self.sites if site.orbit == place) for place in self.place}

    @cached_property
    def adjacent(self) -> dict[str, tuple[str, ...]]:
        """HF15, HF41: the other sites below each site's orbit."""
        return {
            site.id: tuple(other for other in self.below[site.orbit] if other != site.id)
            for site in self.sites
        }

    @cached_property
    def overland(self) -> dict[str, tuple[str, ...]]:
        routes = [*self.ground_routes, *((end, start) for start, end in self.ground_routes)]
        return {site: tuple(end for start, end in routes if start == site) for site in self.site}

    @cached_property
    def sunlight(self) -> dict[str, int]:
        """HF32: each place's change to the acceleration of a rocket on solar power."""
        zones = {zone.id: zone.solar for zone in self.zones}
        spaces = {space.id: zones[space.zone] for space in self.spaces}
        return spaces | {site.id: spaces[site.orbit] for site in self.sites}

    def name(self, place: str) -> str:
        return self.place[place].name

    def is_turn(self, came_from: str | None, here: str, to: str) -> bool:
        """Whether the step changes lanes at a Hohmann intersection. A move may start along any lane."""
        exits = self.exits[here]
        return came_from is not None and self.space[here].kind == "hohmann" and exits[came_from] != exits[to]

    def burns(self, came_from: str | None, here: str, to: str) -> int:
        """HF14: what one step of a move counts as."""
        return BURNS_TO_TURN * self.is_turn(came_from, here, to) + (self.space[to].kind == "burn")

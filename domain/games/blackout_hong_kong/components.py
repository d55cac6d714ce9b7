"""The content pack's types: the city, the cards, the scout tiles and the dice."""

from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import Annotated, Literal, get_args

from msgspec import Meta

from domain.pieces.components import Component, Id, Name, require_unique
from domain.pieces.paths import fewest_steps

Good = Literal["medipack", "food", "tools", "gasoline", "water", "books"]
Resource = Literal[Good, "battery"]
DieColour = Literal["yellow", "red", "blue"]
Colour = Literal[DieColour, "purple"]
CubeColour = Literal[Colour, "any"]
TileNeed = Literal[Resource, "any"]

GOODS: tuple[Good, ...] = get_args(Good)
RESOURCES: tuple[Resource, ...] = get_args(Resource)
DIE_COLOURS: tuple[DieColour, ...] = get_args(DieColour)

TILES_PER_DISTRICT = 3
FEWEST_OBJECTIVES = 48
"""Enough for the largest Reserve, the three rows and one refill."""

Count = Annotated[int, Meta(ge=0, le=99)]
MapPoint = tuple[Annotated[int, Meta(ge=-200, le=1200)], Annotated[int, Meta(ge=-200, le=1200)]]


class CompactComponent(Component, frozen=True, omit_defaults=True):
    """Leaves default values out of its JSON. Events hold rewards, and most of a reward's fields are 0."""


class Reward(CompactComponent, frozen=True):
    """All that a card, a goal or a tile can give."""

    vp: Count = 0
    money: Count = 0
    gps: Count = 0
    transport: Count = 0
    resources: tuple[Resource, ...] = ()
    cubes: tuple[CubeColour, ...] = ()
    recoveries: Count = 0
    """Cards that leave the hospital, each scoring its VP."""
    checkmarks: Count = 0
    """Unlocked checkmark actions to carry out at once."""
    unlocks: Literal["slot", "refresh"] | None = None


NOTHING = Reward()


class Deal(CompactComponent, frozen=True):
    """A price, and what it buys."""

    pay: Annotated[tuple[Good, ...], Meta(max_length=6)] = ()
    money: Count = 0
    reward: Reward = NOTHING


class Goal(Deal, frozen=True):
    """A deal that also has conditions. What meets a condition is kept, not spent."""

    slot: tuple[Colour, ...] = ()
    tiles: tuple[TileNeed, ...] = ()
    route: str | None = None


class Ability(CompactComponent, frozen=True):
    """A specialist's work or a checkmark action: a free gain, then at most one of the offers."""

    gain: Reward = NOTHING
    offers: tuple[Deal, ...] = ()


class Card(CompactComponent, frozen=True):
    """A volunteer has cubes, a specialist is purple, and a plan has no colour."""

    id: Id
    name: Name
    colour: Colour | None = None
    cubes: Annotated[int, Meta(ge=0, le=3)] = 0
    search: Count = 0
    vp: Count = 0
    ability: Ability | None = None
    goals: Annotated[tuple[Goal, ...], Meta(max_length=3)] = ()
    completion: Reward = NOTHING
    bonus: Reward = NOTHING
    never_scouts: bool = False
    starts: Literal["hand", "hospital", "slot 1", "slot 2"] = "hand"

    def __post_init__(self) -> None:
        if (self.colour in DIE_COLOURS) != bool(self.cubes):
            raise ValueError(f"{self.id}: yellow, red and blue cards show cubes, and no others do")
        if self.colour == "purple" and not self.ability:
            raise ValueError(f"{self.id}: a specialist needs an ability")
        if self.colour and len(self.goals) > 1:
            raise ValueError(f"{self.id}: only a plan may have several goals")
        if self.ability and not self.colour:
            rewards = [self.ability.gain, *(offer.reward for offer in self.ability.offers)]
            if any(reward.checkmarks for reward in rewards):
                raise ValueError(f"{self.id}: a checkmark action cannot give another")


class Challenge(CompactComponent, frozen=True):
    icons: Annotated[int, Meta(ge=1, le=30)]
    reward: Reward


class Tile(CompactComponent, frozen=True):
    id: Id
    name: Name
    kind: Resource
    simple: Challenge
    advanced: Challenge


class Location(CompactComponent, frozen=True):
    id: Id
    name: Name
    colour: Colour
    at: MapPoint
    crisis: Annotated[str, Meta(pattern=r"^[A-Z]$")] | None = None


class District(CompactComponent, frozen=True):
    id: Id
    name: Name
    ring: Annotated[tuple[Id, ...], Meta(min_length=3, max_length=7)]
    """Its locations in order. A street joins each to the next."""
    label_at: MapPoint | None = None


Faces = Annotated[tuple[Good, ...], Meta(min_length=6, max_length=6)]


class Content(Component, frozen=True, dict=True):
    rondel: Faces
    dice: dict[DieColour, Faces]
    locations: Annotated[tuple[Location, ...], Meta(min_length=4, max_length=200)]
    districts: tuple[District, ...]
    tiles: tuple[Tile, ...]
    player_cards: tuple[Card, ...]
    starting_volunteers: Annotated[tuple[Card, ...], Meta(min_length=8)]
    emergency_plans: Annotated[tuple[Card, ...], Meta(min_length=4)]
    volunteers: tuple[Card, ...]
    specialists: tuple[Card, ...]
    plans: tuple[Card, ...]
    houses: tuple[Card, ...]
    power_goals: tuple[Card, ...]
    crossings: tuple[tuple[Id, Id], ...] = ()
    """Streets that border no district."""
    shores: tuple[Annotated[tuple[MapPoint, ...], Meta(min_length=3)], ...] = ()
    """Outlines of land, for the picture alone."""

    def __post_init__(self) -> None:
        require_unique((card.id for card in self.all_cards), "the cards")
        require_unique((tile.id for tile in self.tiles), "the scout tiles")
        require_unique((location.id for location in self.locations), "the locations")
        require_unique((district.id for district in self.districts), "the districts")
        self._check_dice()
        self._check_city()
        self._check_cards()

    def _check_dice(self) -> None:
        if set(self.rondel) != set(GOODS):
            raise ValueError("the rondel must hold each of the six resources")
        if set(self.dice) != set(DIE_COLOURS):
            raise ValueError("there must be a yellow, a red and a blue die")
        if any(len(set(faces)) < len(DIE_COLOURS) for faces in self.dice.values()):
            raise ValueError("each die needs three different faces, or the dice might never differ")

    def _check_city(self) -> None:
        for place in {end for street in self.streets for end in street} - self.location.keys():
            raise ValueError(f"there is no location {place}")
        if len(self.distances[self.locations[0].id]) < len(self.locations):
            raise ValueError("streets must join every location to the rest")
        for letter, ends in self.routes.items():
            if len(ends) != 2:
                raise ValueError(f"crisis route {letter} must have two centres")
        if len(self.tiles) < TILES_PER_DISTRICT * len(self.districts):
            raise ValueError(f"each district needs {TILES_PER_DISTRICT} scout tiles")

    def _check_cards(self) -> None:
        if len(self.objectives) < FEWEST_OBJECTIVES:
            raise ValueError(f"the objective deck needs at least {FEWEST_OBJECTIVES} cards")
        for card in (*self.objectives, *self.starting_volunteers, *self.emergency_plans, *self.power_goals):
            if not card.goals:
                raise ValueError(f"{card.id} needs a goal")
            if any(goal.route and goal.route not in self.routes for goal in card.goals):
                raise ValueError(f"{card.id} names a crisis route that is not on the map")
        for card in self.player_cards:
            if not card.colour:
                raise ValueError(f"{card.id}: a player card needs a colour")
        for card in self.houses:
            if card.colour or not card.ability:
                raise ValueError(f"{card.id}: a house has an ability and no colour")

    @cached_property
    def objectives(self) -> tuple[Card, ...]:
        return (*self.volunteers, *self.specialists, *self.plans)

    @cached_property
    def all_cards(self) -> tuple[Card, ...]:
        dealt = (*self.starting_volunteers, *self.emergency_plans, *self.objectives)
        return (*self.player_cards, *self.houses, *self.power_goals, *dealt)

    @cached_property
    def card(self) -> dict[str, Card]:
        return {card.id: card for card in self.all_cards}

    @cached_property
    def tile(self) -> dict[str, Tile]:
        return {tile.id: tile for tile in self.tiles}

    @cached_property
    def location(self) -> dict[str, Location]:
        return {location.id: location for location in self.locations}

    @cached_property
    def district(self) -> dict[str, District]:
        return {district.id: district for district in self.districts}

    @cached_property
    def streets(self) -> tuple[tuple[str, str], ...]:
        rings = [district.ring for district in self.districts]
        pairs = [*self.crossings, *((ring[i - 1], ring[i]) for ring in rings for i in range(len(ring)))]
        return tuple(sorted({(min(pair), max(pair)) for pair in pairs}))

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {place: [] for place in self.location}
        for one, other in self.streets:
            found[one].append(other)
            found[other].append(one)
        return found

    @cached_property
    def distances(self) -> dict[str, dict[str, int]]:
        """The fewest streets between any two locations."""
        return {place: self.reach(place, self.location) for place in self.location}

    def reach(self, start: str, through: Iterable[str]) -> dict[str, int]:
        """How far it is to each location that can be reached without leaving `through`."""
        allowed = set(through)
        return fewest_steps([start], lambda place: filter(allowed.__contains__, self.neighbours[place]))

    @cached_property
    def districts_at(self) -> dict[str, list[District]]:
        return {place: [each for each in self.districts if place in each.ring] for place in self.location}

    @cached_property
    def routes(self) -> dict[str, list[str]]:
        """The two crisis centres of each letter."""
        letters = sorted({place.crisis for place in self.locations if place.crisis})
        return {letter: [each.id for each in self.locations if each.crisis == letter] for letter in letters}

    @cached_property
    def shifts(self) -> dict[tuple[Good, Good], int]:
        """The spaces between two resources, by the shorter way round the rondel."""
        size = len(self.rondel)
        return {
            (one, other): min((i - j) % size, (j - i) % size)
            for (i, one), (j, other) in product(enumerate(self.rondel), repeat=2)
        }


Level = Literal["simple", "advanced", "probe"]

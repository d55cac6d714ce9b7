"""Phase 7: surrounded districts score, and houses go up (BO19, BO35)."""

from collections.abc import Iterator

from domain.contract.action import Action
from domain.games.blackout_hong_kong.abilities import ability_of
from domain.games.blackout_hong_kong.content import Content
from domain.games.blackout_hong_kong.rewards import CubeReclaimed, Forgo, ReclaimCube, reclaimable
from domain.games.blackout_hong_kong.scoring import points_for
from domain.games.blackout_hong_kong.state import Claim, Stack, State
from domain.games.blackout_hong_kong.step import Events, Phase, PhaseBegan, Public
from domain.games.blackout_hong_kong.words import ability_words, amount
from domain.pieces.words import listed, who


class PlaceHouse(Action, frozen=True):
    house: str


class DistrictSecured(Public, frozen=True):
    district: str
    seats: tuple[int, ...]
    vp: tuple[int, ...]
    """What each seat scores."""

    def apply(self, state: State) -> None:
        state.secured[self.district] = []
        if state.stacks[self.district].tiles:
            state.put_away.append(state.stacks[self.district])
        state.stacks[self.district] = Stack()
        for seat in self.seats:
            state.players[seat].houses_due.append(self.district)
        for player, vp in zip(state.players, self.vp, strict=True):
            player.vp += vp

    def sentence(self, content: Content) -> str:
        scores = listed(f"{vp} VP to {who(seat)}" for seat, vp in enumerate(self.vp) if vp)
        return (
            f"{content.district[self.district].name} is secured by {listed(map(who, self.seats))}: {scores}."
        )


class HousePlaced(Public, frozen=True):
    seat: int
    district: str
    house: str

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.houses.remove(self.house)
        player.checkmarks.append(self.house)
        state.secured[self.district].append(Claim(self.seat, self.house))
        _settle_house(state, self.seat, self.district)

    def sentence(self, content: Content) -> str:
        district, action = content.district[self.district].name, content.card[self.house].name
        return f"{who(self.seat)} places a house in {district}, uncovering {action}."


class CubePlacedAsHouse(Public, frozen=True):
    seat: int
    district: str

    def apply(self, state: State) -> None:
        state.players[self.seat].cubes_as_houses += 1
        state.secured[self.district].append(Claim(self.seat, None))
        _settle_house(state, self.seat, self.district)

    def sentence(self, content: Content) -> str:
        district = content.district[self.district].name
        return f"{who(self.seat)} is out of houses, and marks {district} with a cube."


class DistrictLeftUnmarked(Public, frozen=True):
    seat: int
    district: str

    def apply(self, state: State) -> None:
        _settle_house(state, self.seat, self.district)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} has no house or cube to spare for {content.district[self.district].name}."


def _settle_house(state: State, seat: int, district: str) -> None:
    state.players[seat].houses_due.remove(district)
    state.queue.remove(seat)


class Securing(Phase):
    name = "secure"
    question = "house"
    rule = "You have secured a district: place one of your remaining houses there, or with none left a cube."

    def begin(self, state: State) -> Events:
        cubes = [set(player.cubes) for player in state.players]
        secured = []
        for district in self.content.districts:
            seats = tuple(seat for seat in state.turn_order if cubes[seat].issuperset(district.ring))
            if seats and district.id not in state.secured:
                vp = tuple(points_for(len(own.intersection(district.ring))) for own in cubes)
                secured.append(DistrictSecured(district.id, seats, vp))
        one_turn_a_house = (seat for seat in state.turn_order for each in secured if seat in each.seats)
        yield PhaseBegan(self.name, queue=tuple(one_turn_a_house))
        yield from secured

    def advance(self, state: State) -> Events:
        while state.queue:
            seat = state.queue[0]
            player = state.players[seat]
            if not player.houses and player.supply:
                yield CubePlacedAsHouse(seat, player.houses_due[0])
                continue
            first, *others = self.actions(state, seat)
            if others:
                return
            yield from self.act(state, seat, first)

    def prompt(self, state: State, seat: int) -> str:
        player = state.players[seat]
        district = self.content.district[player.houses_due[0]].name
        if player.houses:
            return f"You secured {district}. Choose a house for it: that uncovers its checkmark action."
        return f"You secured {district}, but have no house or cube left. Take a cube off the rondel, or not."

    def actions(self, state: State, seat: int) -> Iterator[Action]:
        player = state.players[seat]
        yield from map(PlaceHouse, player.houses) if player.houses else [*reclaimable(player), Forgo()]

    def act(self, state: State, seat: int, action: Action) -> Events:
        district = state.players[seat].houses_due[0]
        match action:
            case PlaceHouse(house):
                yield HousePlaced(seat, district, house)
            case ReclaimCube(resource):
                yield CubeReclaimed(seat, resource)
            case Forgo():
                yield DistrictLeftUnmarked(seat, district)

    def label(self, state: State, seat: int, action: Action) -> str:
        match action:
            case PlaceHouse(house):
                return f"{self.content.card[house].name}: {ability_words(ability_of(self.content, house))}"
            case ReclaimCube(resource):
                return f"Give up {amount(1, resource)}"
        return "Leave it unmarked"

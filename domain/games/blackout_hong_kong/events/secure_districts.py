"""Phase 7: secured districts and their houses."""

from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import DistrictMarker, State, TileStack
from domain.pieces.words import listed, who


class DistrictSecured(Public, frozen=True):
    district: str
    seats: tuple[int, ...]
    vp: tuple[int, ...]
    """What each seat scores."""

    def apply(self, state: State) -> None:
        state.secured[self.district] = []
        if state.stacks[self.district].tiles:
            state.put_away.append(state.stacks[self.district])
        state.stacks[self.district] = TileStack()
        for seat in self.seats:
            state.players[seat].houses_due.append(self.district)
        for player, vp in zip(state.players, self.vp, strict=True):
            player.vp += vp

    def sentence(self, content: Content) -> str:
        name, securers = content.district[self.district].name, listed(map(who, self.seats))
        verb, each = ("secure", " each") if self.seats[1:] else ("secures", "")
        others = [
            f"{vp} VP to {who(seat)}" for seat, vp in enumerate(self.vp) if vp and seat not in self.seats
        ]
        shared = f" Cubes around it bring {listed(others)}." if others else ""
        return f"{securers} {verb} {name} for {self.vp[self.seats[0]]} VP{each}.{shared}"


class HousePlaced(Public, frozen=True):
    seat: int
    district: str
    house: str

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.houses.remove(self.house)
        player.checkmarks.append(self.house)
        state.secured[self.district].append(DistrictMarker(self.seat, self.house))
        _settle_house(state, self.seat, self.district)

    def sentence(self, content: Content) -> str:
        district, action = content.district[self.district].name, content.card[self.house].name
        return f"{who(self.seat)} places a house in {district}, uncovering {action}."


class CubePlacedAsHouse(Public, frozen=True):
    seat: int
    district: str

    def apply(self, state: State) -> None:
        state.players[self.seat].cubes_as_houses += 1
        state.secured[self.district].append(DistrictMarker(self.seat, None))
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

"""Phase 4: a look at a district's tiles."""

from domain.contract.event import Notice, PrivateEvent
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import Search, State
from domain.pieces.words import listed, who


class DistrictScouted(Public, frozen=True):
    seat: int
    district: str

    def apply(self, state: State) -> None:
        state.search = Search(self.district)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} scouts {content.district[self.district].name}."


class TilesLookedAt(Notice[Content], frozen=True):
    seat: int
    district: str

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} looks at the tiles in {content.district[self.district].name}, in private."


class TilesSeen(PrivateEvent[State, Content], frozen=True):
    reveals = True
    district: str
    tiles: tuple[str, ...]

    def apply(self, state: State) -> None:
        stack = state.stacks[self.district]
        if stack.undrawn:
            state.tiles.take(self.tiles)
            stack.undrawn, stack.tiles = 0, list(self.tiles)
        stack.seen_by.append(self.seat)

    def cover(self) -> Notice[Content]:
        return TilesLookedAt(self.seat, self.district)

    def sentence(self, content: Content) -> str:
        tiles = listed(content.tile[tile].name for tile in self.tiles)
        return f"{who(self.seat)} sees {tiles} in {content.district[self.district].name}, in private."

"""Phase 4: a look at one district's tiles (BO14, BO34). The team that may follow is in `searching`."""

from collections.abc import Iterator

from domain.contract.action import Action
from domain.contract.chance import Chance, Draw
from domain.contract.event import Notice, PrivateEvent
from domain.games.blackout_hong_kong.content import Content
from domain.games.blackout_hong_kong.searching import CardInjured, Searching, current_search
from domain.games.blackout_hong_kong.state import Search, State
from domain.games.blackout_hong_kong.step import EndTurn, Events, Phase, Public, Step, TurnEnded
from domain.pieces.words import listed, who


class ScoutDistrict(Action, frozen=True):
    district: str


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
        return f"{who(self.seat)} looks at the tiles in private."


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
        return f"{who(self.seat)} sees {listed(content.tile[tile].name for tile in self.tiles)} in private."


class Scouting(Phase):
    name = "scout"
    question = "scout"
    rule = "This is the scouting phase: choose one district to scout, or end your turn."

    def step(self, state: State) -> Step:
        return Searching(self.content) if state.search else self

    def has_choice(self, state: State, seat: int) -> bool:
        """With an empty hand, only a look at unknown tiles is worth being asked about."""
        stacks = [state.stacks[district] for district in self._within_reach(state, seat)]
        return any(state.players[seat].hand or not stack.known_to(seat) for stack in stacks)

    def advance(self, state: State) -> Events:
        if not state.search:
            yield from super().advance(state)

    def chance(self, state: State) -> Chance | None:
        if not state.search:
            return None
        if state.search.sent:
            return Draw("the hospital", tuple(sorted(state.search.team)), state.queue[0])
        undrawn = state.stacks[state.search.district].undrawn
        return state.tiles.draw("scout tiles", state.queue[0], undrawn) if undrawn else None

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        seat, search = state.queue[0], current_search(state)
        if search.sent:
            yield CardInjured(seat, items[0])
            yield TurnEnded(seat)
        else:
            yield TilesSeen(seat, search.district, tuple(sorted(items)))

    def _within_reach(self, state: State, seat: int) -> list[str]:
        beside = {each.id for cube in state.players[seat].cubes for each in self.content.districts_at[cube]}
        return [each for each in self.content.district if each in beside and state.stacks[each].count]

    def prompt(self, state: State, seat: int) -> str:
        return "Choose a district next to one of your cubes and look at its tiles. Looking is free."

    def actions(self, state: State, seat: int) -> Iterator[Action]:
        yield from map(ScoutDistrict, self._within_reach(state, seat))
        yield EndTurn()

    def act(self, state: State, seat: int, action: Action) -> Events:
        if not isinstance(action, ScoutDistrict):
            yield TurnEnded(seat)
            return
        yield DistrictScouted(seat, action.district)
        stack = state.stacks[action.district]
        if not stack.undrawn and not stack.known_to(seat):
            yield TilesSeen(seat, action.district, tuple(stack.tiles))

    def label(self, state: State, seat: int, action: Action) -> str:
        if isinstance(action, ScoutDistrict):
            return f"Scout {self.content.district[action.district].name}"
        return "Do not scout"

    def why_not(self, state: State, seat: int, action: Action) -> str | None:
        if isinstance(action, ScoutDistrict):
            return "You may scout only a district that is next to one of your cubes and still has tiles."
        return None

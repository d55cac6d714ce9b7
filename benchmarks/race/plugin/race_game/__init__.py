"""Two players, 100 cells, one move: roll a die, advance, claim the cell. It never ends."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec import Struct

from turnstream import Action, Ask, Dice, Game, Options, PublicEvent, Viewer, who


class Content(Struct, frozen=True):
    cells: int


class Cell(Struct):
    id: int
    owner: int | None
    visits: int


class Board(Struct):
    cells: list[Cell]
    position: list[int]
    moves: int = 0
    rolling: bool = False


class Roll(Action, frozen=True):
    pass


RaceEvent = PublicEvent[Board, Content]


class DieThrown(RaceEvent, frozen=True):
    seat: int

    def apply(self, state: Board) -> None:
        state.rolling = True

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} throws the die."


class CellClaimed(RaceEvent, frozen=True):
    seat: int
    cell: int

    def apply(self, state: Board) -> None:
        state.position[self.seat], state.rolling = self.cell, False
        state.cells[self.cell].owner = self.seat
        state.cells[self.cell].visits += 1
        state.moves += 1

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} claims cell {self.cell}."


class Race(Game[Board, Content, Options, Board]):
    id = "race"
    name = "Race"
    summary = "The benchmark's game."
    min_players = max_players = 2
    has_secrets = False
    endings: ClassVar = {"never": "The race has no end of its own."}
    event_types = (DieThrown, CellClaimed)
    action_types = (Roll,)

    def blank_state(self) -> Board:
        return Board([Cell(number, None, 0) for number in range(self.content.cells)], [0, 0])

    def set_up(self, state: Board) -> Iterator[RaceEvent]:
        yield from ()

    def waiting(self, state: Board) -> Ask | Dice:
        seat = state.moves % 2
        return Dice("the move", seat) if state.rolling else Ask({seat: "roll"})

    def actions(self, state: Board, seat: int) -> Sequence[Action]:
        return [Roll()]

    def act(self, state: Board, seat: int, action: Action) -> Iterator[RaceEvent]:
        yield DieThrown(seat)

    def rolled(self, state: Board, dice: Dice, faces: tuple[int, ...]) -> Iterator[RaceEvent]:
        seat = state.moves % 2
        yield CellClaimed(seat, (state.position[seat] + faces[0]) % len(state.cells))

    def prompt(self, state: Board, seat: int) -> str:
        return "Your move."

    def label(self, state: Board, seat: int, action: Action) -> str:
        return "Roll"

    def why_not(self, state: Board, seat: int, action: Action) -> str:
        return "The only move is to roll."

    def view(self, state: Board, viewer: Viewer) -> Board:
        return state

    def scores(self, state: Board) -> Sequence[int]:
        return [sum(cell.owner == seat for cell in state.cells) for seat in range(2)]

"""Celestian, as the engine sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, cast

from msgspec import Meta

from domain.codec import clone
from domain.contract.action import Action
from domain.contract.event import Event, Viewer
from domain.contract.game import ROUND_LIMIT, Ask, Game, Options, Result, defined_in
from domain.contract.scene import Scene
from domain.games.celestian import checks, events, wording
from domain.games.celestian.actions import Move
from domain.games.celestian.bot import heuristic
from domain.games.celestian.components import Content, board_of
from domain.games.celestian.drawing.variables import variables
from domain.games.celestian.events import Public
from domain.games.celestian.rules import moves, sequence, set_up
from domain.games.celestian.state import Baron, State


class CelestianOptions(Options, frozen=True):
    round_limit: Annotated[int, Meta(ge=1, le=1000, title="Round limit")] = 100


class Celestian(Game[State, Content, CelestianOptions, State]):
    id = "celestian"
    name = "Celestian"
    summary = (
        "Hold five of the nine star systems, by slow steps through space and sudden leaps through hyperspace."
    )
    credit = "An unofficial version. Celestian belongs to its designer, whom its rule sheet does not name."
    min_players, max_players = 2, 4
    has_secrets = False
    endings = {
        events.OCCUPATION: "A baron held a majority of the systems for a complete turn.",
        events.LAST_FLEET: "Only one baron had ships left.",
        events.MUTUAL_ANNIHILATION: "The last ships all died in hyperspace. Their barons share the win.",
        ROUND_LIMIT: "The last round ended. Most systems wins, then most ships.",
    }
    event_types = defined_in(Public, events)
    action_types = (Move,)
    routine_events = (events.TurnBegan,)

    def __init__(self, players: int, content: Content, options: CelestianOptions) -> None:
        super().__init__(players, content, options)
        self.board = board_of(content)

    def blank_state(self) -> State:
        return State([Baron() for _ in range(self.players)])

    def set_up(self, state: State) -> Iterator[Public]:
        return set_up.set_up(self.board, state, self.content.homes(self.players))

    def waiting(self, state: State) -> Ask | Result:
        return state.result or Ask({state.turn: "move"})

    def actions(self, state: State, seat: int) -> list[Move]:
        return moves.legal_moves(self.board, state, seat)

    def act(self, state: State, seat: int, action: Action) -> Iterator[Public]:
        return sequence.take_turn(self.board, state, seat, cast(Move, action), self.options.round_limit)

    def prompt(self, state: State, seat: int) -> str:
        return wording.prompt(self.board, state, self.options.round_limit)

    def label(self, state: State, seat: int, action: Action) -> str:
        return wording.label(state, seat, cast(Move, action))

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return wording.why_not(self.board, state, seat, cast(Move, action))

    def view(self, state: State, viewer: Viewer) -> State:
        return clone(state)

    def draw(self, scene: Scene[State]) -> Mapping[str, object]:
        return variables(self.board, scene, self.options.round_limit)

    def scores(self, state: State) -> list[int]:
        return [len(state.systems(seat)) for seat in range(self.players)]

    def faults(self, state: State) -> Iterable[str]:
        return checks.faults(self.board, state)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> list[float]:
        return heuristic.Bot(self.board, state, seat).rate(cast(Sequence[Move], actions))

    def prospects(self, state: State) -> list[float]:
        return heuristic.prospects(self.board, state)

    def tally(self, events: Sequence[Event[State, Content]], result: Result) -> Iterator[str]:
        return checks.tally(events)

    def expected_tallies(self) -> list[str]:
        return checks.expected_tallies(self.board)

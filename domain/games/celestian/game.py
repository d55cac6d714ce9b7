"""Celestian, as the engine sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, cast

from msgspec import Meta

from domain.codec import clone
from domain.contract.action import Action
from domain.contract.event import Event, Viewer
from domain.contract.game import ROUND_LIMIT, Ask, Game, Options, Result, defined_in
from domain.contract.scene import Scene
from domain.games.celestian import bot, drawing, events, moves, rules
from domain.games.celestian.chart import chart_of, in_hyperspace
from domain.games.celestian.content import Content
from domain.games.celestian.events import Fact
from domain.games.celestian.moves import Move
from domain.games.celestian.state import Baron, State
from domain.pieces.words import counted, who

TALLIES: dict[type, str] = {
    events.ShipMoved: "step",
    events.HyperspaceEntered: "hyperspace entry",
    events.ShipJumped: "jump",
    events.HyperspaceLeft: "hyperspace exit",
    events.HyperspaceCollapsed: "sacrifice",
    events.ThroneClaimed: "claim",
    events.ClaimBroken: "broken claim",
}
CAPTURE, SURPRISE_ATTACK = "capture", "surprise attack"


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
    event_types = defined_in(Fact, events)
    action_types = (Move,)

    def __init__(self, players: int, content: Content, options: CelestianOptions) -> None:
        super().__init__(players, content, options)
        self.chart = chart_of(content)

    def blank_state(self) -> State:
        return State([Baron() for _ in range(self.players)])

    def set_up(self, state: State) -> Iterator[Fact]:
        return rules.set_up(self.chart, state, self.content.homes(self.players))

    def waiting(self, state: State) -> Ask | Result:
        return state.result or Ask({state.turn: "move"})

    def actions(self, state: State, seat: int) -> list[Move]:
        return moves.legal_moves(self.chart, state, seat)

    def act(self, state: State, seat: int, action: Action) -> Iterator[Fact]:
        return rules.take_turn(self.chart, state, seat, cast(Move, action), self.options.round_limit)

    def prompt(self, state: State, seat: int) -> str:
        if state.claimant is not None:
            return (
                f"Move one ship. {who(state.claimant)} is about to win, "
                f"unless left with fewer than {self.chart.majority} systems."
            )
        if state.round == self.options.round_limit:
            return "Move one ship. This is your last turn: most systems wins, then most ships."
        return "Move one ship."

    def label(self, state: State, seat: int, action: Action) -> str:
        move = cast(Move, action)
        route = f"{move.origin} to {move.target}"
        if rules.is_sacrifice(state, seat, move):
            doomed = sum(map(in_hyperspace, state.ships)) + 1
            return f"{route}: sacrifice, destroying {counted(doomed, 'ship')}"
        return f"{route}: capture" if move.target in state.ships else route

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return moves.refusal(self.chart, state, seat, cast(Move, action))

    def view(self, state: State, viewer: Viewer) -> State:
        return clone(state)

    def draw(self, scene: Scene[State]) -> Mapping[str, object]:
        return {"board": drawing.Board(self.chart, scene), "round_limit": self.options.round_limit}

    def scores(self, state: State) -> list[int]:
        return [len(state.systems(seat)) for seat in range(self.players)]

    def faults(self, state: State) -> Iterable[str]:
        return rules.faults(self.chart, state)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> list[float]:
        return bot.Admiral(self.chart, state, seat).rate(cast(Sequence[Move], actions))

    def prospects(self, state: State) -> list[float]:
        return bot.prospects(self.chart, state)

    def tally(self, facts: Sequence[Event[State, Content]], result: Result) -> Iterator[str]:
        for fact in facts:
            match fact:
                case events.ShipCaptured(from_hyperspace=surprise):
                    yield SURPRISE_ATTACK if surprise else CAPTURE
                case events.SystemOccupied(system=system):
                    yield f"{system} occupied"
                case _ if type(fact) in TALLIES:
                    yield TALLIES[type(fact)]

    def expected_tallies(self) -> list[str]:
        return [
            *TALLIES.values(),
            CAPTURE,
            SURPRISE_ATTACK,
            *(f"{name} occupied" for name in self.chart.systems),
        ]

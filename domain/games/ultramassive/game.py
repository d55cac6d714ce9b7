"""ULTRAMASSIVE, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from types import MappingProxyType
from typing import Annotated

from msgspec import Meta

from domain.contract.action import Action
from domain.contract.chance import Chance, Dice, Draw
from domain.contract.event import Event, Notice, Viewer
from domain.contract.game import Ask, Game, Options, Result, defined_in
from domain.contract.scene import Scene
from domain.games.ultramassive import actions, checks, wording
from domain.games.ultramassive.actions import Draft
from domain.games.ultramassive.bot import heuristic
from domain.games.ultramassive.bot.weights import UltramassiveWeights
from domain.games.ultramassive.components.pack import MAX_PLAYERS, STARTING_MASS, Content
from domain.games.ultramassive.drawing import headlines, marks
from domain.games.ultramassive.drawing.variables import variables
from domain.games.ultramassive.events import black_hole, whole_table
from domain.games.ultramassive.events.base import Events
from domain.games.ultramassive.events.black_hole import BlackHoleFormed
from domain.games.ultramassive.events.whole_table import DeckStocked
from domain.games.ultramassive.rules import deal, draft, sequence, turn
from domain.games.ultramassive.state import BlackHole, State
from domain.games.ultramassive.view import View, view_of
from domain.pieces.pile import Pile
from domain.pieces.turn_order import clockwise


class UltramassiveOptions(Options, frozen=True):
    one_at_a_time: Annotated[
        bool, Meta(title="Take turns one at a time", description="Slower, but learners can watch each other.")
    ] = False


class Ultramassive(Game[State, Content, UltramassiveOptions, View]):
    id = "ultramassive"
    name = "ULTRAMASSIVE"
    summary = "Feed your black hole through two spiral channels. Draft, then all solve their turns at once."
    credit = "By Alex Greenberg and Jacob Phillips. An unofficial version, with cards of our own."
    min_players, max_players = 2, MAX_PLAYERS
    rules_version = 2
    endings = {
        "most_mass": "After six rounds, the heaviest black hole wins.",
        "most_counters": "The heaviest black holes tie, and the one with most Discovery Counters wins.",
        "shared_win": "The heaviest black holes tie on Discovery Counters too, and share the win.",
    }
    event_types = defined_in(Event, black_hole, whole_table)
    card_events = MappingProxyType({black_hole.CardPlayed: "card", black_hole.AnomalyBought: "anomaly"})
    routine_events = (
        DeckStocked,
        BlackHoleFormed,
        whole_table.RoundBegan,
        whole_table.CardsDrawnUnseen,
        whole_table.DiscardsReshuffled,
        whole_table.DraftDealt,
        whole_table.DraftEnded,
        whole_table.TurnsBegan,
    )
    headline_events = headlines.HEADLINE_EVENTS
    action_types = defined_in(Action, actions)
    # Nothing in a turn affects a rival, so its end can be judged as it stands.
    turns_ahead = 0
    weights: UltramassiveWeights = UltramassiveWeights()

    def blank_state(self) -> State:
        seats = range(self.players)
        return State([BlackHole(seat) for seat in seats], [[] for _ in seats], Pile())

    def set_up(self, state: State) -> Events:
        yield DeckStocked(self.content.deck)
        for seat in range(self.players):
            yield BlackHoleFormed(seat, STARTING_MASS)

    def waiting(self, state: State) -> Ask | Chance | Result:
        match state.step:
            case "choose_starter":
                return Dice("the starting player", sides=self.players)
            case "deal":
                return deal.next_draw(self.content, state)
            case "draft":
                draft_set, seat = draft.picks_left(state)[0]
                return Ask({seat: f"draft {draft_set + 1}"})
            case "gain":
                return Ask({hole.seat: "gain" for hole in state.holes if hole.pending}, f"gain {state.round}")
            case "turns" if self.options.one_at_a_time:
                order = clockwise(state.starter, self.players)
                return Ask({next(seat for seat in order if state.holes[seat].in_turn): "turn"})
            case "turns":
                return Ask(
                    {hole.seat: "turn" for hole in state.holes if hole.in_turn}, f"turns {state.round}"
                )
            case "over":
                return sequence.result(state)

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        if state.step == "draft":
            return [Draft(option) for option in draft.open_options(state)]
        return turn.legal_actions(self.content, state.holes[seat], state.hands[seat])

    def act(self, state: State, seat: int, action: Action) -> Events:
        if isinstance(action, Draft):
            yield from draft.pick(self.content, state, action.option)
        else:
            yield from turn.take(self.content, state.holes[seat], action)
        yield from sequence.close_phase(self.content, state)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> Events:
        return sequence.begin_round(self.content, state, starter=faces[0] - 1)

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        return deal.deal(state, draw, items)

    def prompt(self, state: State, seat: int) -> str:
        return wording.prompt(self.content, state, seat)

    def label(self, state: State, seat: int, action: Action) -> str:
        return wording.label(self.content, state.holes[seat], action)

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return wording.why_not(self.content, state, seat, action)

    def view(self, state: State, viewer: Viewer) -> View:
        waiting = self.waiting(state)
        return view_of(state, viewer, list(waiting.questions) if isinstance(waiting, Ask) else [])

    def draw(self, scene: Scene[View]) -> Mapping[str, object]:
        return variables(self.content, scene)

    def is_headline(self, notice: Notice[Content]) -> bool:
        adds_mass = isinstance(notice, black_hole.AnomalyTriggered) and notice.mass > 0
        return adds_mass or super().is_headline(notice)

    def sum_up(self, notices: Sequence[Notice[Content]]) -> Iterable[str]:
        return headlines.sum_up(self.content, notices)

    def marked_by(self, notice: Notice[Content]) -> Iterable[str]:
        return marks.marked_by(notice)

    def scores(self, state: State) -> Sequence[int]:
        return [hole.mass for hole in state.holes]

    def faults(self, state: State) -> Iterable[str]:
        return checks.faults(self.content, state)

    def redraw(self, state: State, seat: int | None, rng: Random) -> None:
        state.deck.redeal([hand for owner, hand in enumerate(state.hands) if owner != seat], rng)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        return heuristic.rate(self.content, state, seat, actions, self.weights)

    def prospects(self, state: State) -> Sequence[float]:
        return heuristic.prospects(self.content, state, self.weights)

    def tally(self, events: Sequence[Event[State, Content]], result: Result) -> Iterable[str]:
        return checks.tally(events, result)

    def expected_tallies(self) -> Iterable[str]:
        return checks.expected_tallies(self.content)

"""High Frontier, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from types import MappingProxyType
from typing import Annotated

from msgspec import Meta

from domain.contract.action import Action
from domain.contract.chance import Chance, Dice, Draw
from domain.contract.event import Event, Notice, Viewer
from domain.contract.game import ROUND_LIMIT, Ask, Game, Options, Result, defined_in
from domain.contract.order import Order
from domain.contract.scene import Scene
from domain.games.high_frontier import actions, checks
from domain.games.high_frontier.bot import heuristic
from domain.games.high_frontier.bot.weights import FrontierWeights
from domain.games.high_frontier.components.pack import MAX_PLAYERS, Content
from domain.games.high_frontier.drawing import headlines, recap
from domain.games.high_frontier.drawing.variables import variables
from domain.games.high_frontier.events import earth_actions, flying, free_actions, site_actions, trades
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.orders import orders
from domain.games.high_frontier.rules import ending, sequence
from domain.games.high_frontier.state import PlayerState, State, Turn
from domain.games.high_frontier.view import View, redraw, view_of
from domain.games.high_frontier.wording import labels, prompts, refusals
from domain.pieces.pile import Pile


class HighFrontierOptions(Options, frozen=True):
    round_limit: Annotated[int, Meta(ge=1, le=200, title="Round limit")] = 48


class HighFrontier(Game[State, Content, HighFrontierOptions, View]):
    id = "high-frontier"
    name = "High Frontier"
    summary = "Bid for patents, build rockets, and fly them to claim and industrialise the Solar System."
    credit = "An unofficial version of Phil Eklund's game, after Karsta's player aid of 2014."
    min_players, max_players = 2, MAX_PLAYERS
    rules_version = 2
    endings = {
        "factories": "Enough factories were built, and the round was played out. Most VP wins.",
        ROUND_LIMIT: "The last round was played. Most VP wins.",
    }
    tie_break = "A tie goes to the player with more WT."
    event_types = defined_in(Event, earth_actions, flying, site_actions, free_actions, trades)
    action_types = defined_in(Action, actions)
    card_events = MappingProxyType({earth_actions.CardBoosted: "card", site_actions.CardProduced: "card"})
    routine_events, headline_events = recap.ROUTINE, headlines.HEADLINE_EVENTS
    continuing_actions = recap.CONTINUING
    # Each auction brings play back too, so this is two or three rounds.
    turns_ahead = 5
    weights: FrontierWeights = FrontierWeights()

    def blank_state(self) -> State:
        return State([PlayerState() for _ in range(self.players)], Turn(), Pile())

    def set_up(self, state: State) -> Events:
        return sequence.set_up(self.content)

    def waiting(self, state: State) -> Ask | Chance | Result:
        if state.ending:
            return Result(ending.winners(state), state.ending, tuple(self.scores(state)))
        if chance := sequence.chance_due(self.content, state):
            return chance
        seat, question = sequence.question(state)
        return Ask({seat: question})

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        return sequence.actions(self.content, state)

    def act(self, state: State, seat: int, action: Action) -> Events:
        return sequence.play(self.content, state, seat, action, self.options.round_limit)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> Events:
        return sequence.rolled(self.content, state, faces[0])

    def drawn(self, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
        return sequence.drawn(self.content, state, draw, items)

    def prompt(self, state: State, seat: int) -> str:
        return prompts.prompt(self.content, state)

    def label(self, state: State, seat: int, action: Action) -> str:
        return labels.label(self.content, state, action)

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return refusals.objection(self.content, state, action) or "No rule forbids that."

    def view(self, state: State, viewer: Viewer) -> View:
        return view_of(self.content, state, viewer, self.options.round_limit)

    def draw(self, scene: Scene[View]) -> Mapping[str, object]:
        return variables(self.content, scene)

    def is_headline(self, notice: Notice[Content]) -> bool:
        is_priced_out = isinstance(notice, earth_actions.BidderPassed) and notice.priced_out
        return is_priced_out or super().is_headline(notice)

    def sum_up(self, notices: Sequence[Notice[Content]]) -> Iterable[str]:
        return headlines.sum_up(self.content, notices)

    def marked_by(self, notice: Notice[Content]) -> Iterable[str]:
        return recap.keys_of(notice, super().marked_by(notice))

    def orders(self, state: State, seat: int) -> Iterable[Order]:
        return orders(self.content, state, seat)

    def scores(self, state: State) -> Sequence[int]:
        return [ending.points(state, seat) for seat in range(self.players)]

    def faults(self, state: State) -> Iterable[str]:
        return checks.faults(self.content, state)

    def redraw(self, state: State, seat: int | None, rng: Random) -> None:
        redraw(self.content, state, seat, rng)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        return heuristic.ratings(self.content, self.weights, state, seat, actions)

    def prospects(self, state: State) -> Sequence[float]:
        return heuristic.prospects(self.content, state)

    def tally(self, events: Sequence[Event[State, Content]], result: Result) -> Iterable[str]:
        return checks.tally(self.content, events)

    def expected_tallies(self) -> Iterable[str]:
        return checks.expected_tallies(self.content)

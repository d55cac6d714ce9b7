"""Phase 3: meeting goals and completing cards (BO9, BO10, BO12, BO13)."""

from collections.abc import Iterator
from typing import Literal

from domain.contract.action import Action
from domain.games.blackout_hong_kong.actions import ClosePlan, EndTurn, MeetGoal
from domain.games.blackout_hong_kong.components import Card, Colour, Content, Goal, Good
from domain.games.blackout_hong_kong.events.base import Events, TurnEnded
from domain.games.blackout_hong_kong.events.objectives import CardCompleted, Destination, GoalMarked
from domain.games.blackout_hong_kong.rules.cubes import route_linked
from domain.games.blackout_hong_kong.rules.payment import pay, payment_words, ways_to_pay, why_not_payable
from domain.games.blackout_hong_kong.rules.rewards import grant
from domain.games.blackout_hong_kong.rules.step import Phase
from domain.games.blackout_hong_kong.state import PlayerState, State
from domain.games.blackout_hong_kong.wording import reward_words, tiles_words
from domain.pieces.words import listed


def destination(card: Card) -> Destination:
    if card.colour:
        return "hand"
    return "checkmarks" if card.ability else "board"


def open_goals(content: Content, player: PlayerState) -> Iterator[tuple[Card, int, Goal]]:
    for card_id in player.open_cards:
        card, marked = content.card[card_id], player.marks.get(card_id, ())
        yield from ((card, index, goal) for index, goal in enumerate(card.goals) if index not in marked)


def colours_missing(content: Content, slot: list[str], needed: tuple[Colour, ...]) -> list[Colour]:
    missing = list(needed)
    for card in slot:
        colour = content.card[card].colour
        if colour and colour in missing:
            missing.remove(colour)
    return missing


def tiles_missing(content: Content, player: PlayerState, goal: Goal) -> int:
    """A named kind needs a face-up tile of that kind. "any" takes any other tile, even face down."""
    kinds = [content.tile[tile].kind for tile in player.tiles]
    named = sum(kind != "any" and kind not in kinds for kind in goal.tiles)
    return max(named, len(goal.tiles) - len(kinds) - player.face_down_tiles)


def unmet_condition(
    content: Content, player: PlayerState, goal: Goal
) -> Literal["slot", "tiles", "route"] | None:
    if goal.slot and all(colours_missing(content, slot, goal.slot) for slot in player.slots):
        return "slot"
    if goal.tiles and tiles_missing(content, player, goal):
        return "tiles"
    if goal.route and not route_linked(content, player.cubes, goal.route):
        return "route"
    return None


class Objectives(Phase):
    name = "objectives"
    question = "objectives"
    rule = "This is the objectives phase: meet goals, close plans, or end your turn."

    def prompt(self, state: State, seat: int) -> str:
        return "Complete any objectives that you wish, then end your turn."

    def actions(self, state: State, seat: int) -> Iterator[Action]:
        player = state.players[seat]
        for card, index, goal in open_goals(self.content, player):
            if not unmet_condition(self.content, player, goal):
                yield from (MeetGoal(card.id, index, batteries) for batteries in ways_to_pay(player, goal))
        yield from (ClosePlan(card) for card in player.open_cards if card in player.marks)
        yield EndTurn()

    def act(self, state: State, seat: int, action: Action) -> Events:
        match action:
            case MeetGoal(card, index, batteries):
                yield from self._meet(state, seat, self.content.card[card], index, batteries)
            case ClosePlan(card):
                yield from self._complete(state, seat, self.content.card[card], in_full=False)
            case EndTurn():
                yield TurnEnded(seat)

    def _meet(self, state: State, seat: int, card: Card, index: int, batteries: tuple[Good, ...]) -> Events:
        goal = card.goals[index]
        yield from pay(state, seat, card.id, goal, batteries)
        if len(card.goals) == 1:
            yield from self._complete(state, seat, card, in_full=True)
            yield from grant(state, seat, card.id, goal.reward)
            return
        yield GoalMarked(seat, card.id, index)
        yield from grant(state, seat, card.id, goal.reward)
        if len(state.players[seat].marks[card.id]) == len(card.goals):
            yield from self._complete(state, seat, card, in_full=True)

    def _complete(self, state: State, seat: int, card: Card, in_full: bool) -> Events:
        yield CardCompleted(seat, card.id, destination(card), in_full)
        yield from grant(state, seat, card.id, card.completion)
        if in_full:
            yield from grant(state, seat, card.id, card.bonus)

    def label(self, state: State, seat: int, action: Action) -> str:
        match action:
            case MeetGoal(card_id, index, batteries):
                card = self.content.card[card_id]
                title = f"{card.name}, goal {index + 1}" if len(card.goals) > 1 else card.name
                price = payment_words(state.players[seat], card.goals[index], batteries)
                return f"{title}: pay {price}" if price else f"{title}: claim it"
            case ClosePlan(card_id):
                card = self.content.card[card_id]
                return f"Close {card.name} for {reward_words(card.completion)}, without its bonus"
        return "End the turn"

    def why_not(self, state: State, seat: int, action: Action) -> str | None:
        player = state.players[seat]
        match action:
            case MeetGoal(card) | ClosePlan(card) if card not in player.open_cards:
                return "That card is not one of your open objectives."
            case ClosePlan():
                return "Only a card with several goals can be closed, once one of them is met."
            case MeetGoal(card, index) if not 0 <= index < len(self.content.card[card].goals):
                return "That card has no such goal."
            case MeetGoal(card, index) if index in player.marks.get(card, ()):
                return "You have met that goal already."
            case MeetGoal(card, index):
                return self._why_unmet(player, self.content.card[card].goals[index])
        return None

    def _why_unmet(self, player: PlayerState, goal: Goal) -> str:
        match unmet_condition(self.content, player, goal):
            case "slot":
                return f"One slot must hold {listed(goal.slot)} cards together."
            case "tiles":
                return f"You must own {tiles_words(goal.tiles)}."
            case "route":
                return f"An unbroken chain of your cubes must link both crisis centres {goal.route}."
        return why_not_payable(player, goal)

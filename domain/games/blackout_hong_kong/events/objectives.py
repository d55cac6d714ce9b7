"""Phase 3: goals and completed cards."""

from typing import Literal

from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import State
from domain.pieces.words import who

Destination = Literal["hand", "checkmarks", "board"]


class GoalMarked(Public, frozen=True):
    seat: int
    card: str
    goal: int

    def apply(self, state: State) -> None:
        state.players[self.seat].marks.setdefault(self.card, []).append(self.goal)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} meets goal {self.goal + 1} of {content.card[self.card].name}."


class CardCompleted(Public, frozen=True):
    seat: int
    card: str
    destination: Destination
    in_full: bool

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.marks.pop(self.card, None)
        if self.card == player.emergency_plan:
            player.emergency_plan = None
        else:
            (player.objectives if self.card in player.objectives else player.power_goals).remove(self.card)
        if self.destination == "hand":
            player.hand = sorted([*player.hand, self.card])
        if self.destination == "checkmarks":
            player.checkmarks.append(self.card)

    def sentence(self, content: Content) -> str:
        verb = "completes" if self.in_full else "closes"
        return f"{who(self.seat)} {verb} {content.card[self.card].name}."

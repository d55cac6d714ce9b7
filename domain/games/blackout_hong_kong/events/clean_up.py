"""Phase 6: the clean-up."""

from domain.games.blackout_hong_kong.components import Content, Reward
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import CleanUpOrder, State
from domain.games.blackout_hong_kong.wording import names, reward_words
from domain.pieces.words import listed, who


class RowsTrimmed(Public, frozen=True):
    cards: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.rows = [[card for card in row if card not in self.cards] for row in state.rows]
        state.cards.discards += self.cards

    def sentence(self, content: Content) -> str:
        return f"The rows lose {names(content, self.cards) or 'nothing'}."


class CleanUpChosen(Public, frozen=True):
    seat: int
    gps: int
    discard: str | None

    def apply(self, state: State) -> None:
        state.players[self.seat].clean_up = CleanUpOrder(self.gps, self.discard)
        state.deciding.remove(self.seat)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} is ready to clean up."


class PerishablesSold(Public, frozen=True):
    seat: int
    food: int
    water: int
    money: int
    gps: int

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.resources["food"] -= self.food
        player.resources["water"] -= self.water
        player.money += self.money
        player.gps += self.gps
        player.clean_up = CleanUpOrder(0, player.clean_up.discard)

    def sentence(self, content: Content) -> str:
        sold = listed(filter(None, [self.food and f"{self.food} food", self.water and f"{self.water} water"]))
        return f"{who(self.seat)} sells {sold} for {reward_words(Reward(money=self.money, gps=self.gps))}."


class ObjectiveDiscarded(Public, frozen=True):
    seat: int
    card: str

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.objectives.remove(self.card)
        player.marks.pop(self.card, None)
        player.clean_up = CleanUpOrder()
        state.cards.discards.append(self.card)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} discards the objective {content.card[self.card].name}."

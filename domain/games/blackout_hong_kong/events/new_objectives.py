"""Phase 5: buying cards, and refilling the rows."""

from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import State
from domain.games.blackout_hong_kong.wording import names
from domain.pieces.words import who


class CardBought(Public, frozen=True):
    seat: int
    card: str
    row: int
    money: int

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        state.rows[self.row].remove(self.card)
        player.objectives.append(self.card)
        player.money -= self.money
        state.queue.append(state.queue.pop(0))
        state.passes = 0

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} buys {content.card[self.card].name} for ${self.money}."


class PurchasePassed(Public, frozen=True):
    seat: int
    could_buy: bool

    def apply(self, state: State) -> None:
        state.queue.append(state.queue.pop(0))
        state.passes += 1

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} passes." if self.could_buy else f"{who(self.seat)} cannot buy, and passes."


class BuyingEnded(Public, frozen=True):
    def apply(self, state: State) -> None:
        state.queue = []

    def sentence(self, content: Content) -> str:
        return "Nobody buys any more."


class RowFilled(Public, frozen=True):
    row: int
    cards: tuple[str, ...]
    from_draw_deck: int
    still_short: bool

    def apply(self, state: State) -> None:
        state.cards.take(self.cards)
        state.draw_deck -= self.from_draw_deck
        state.rows[self.row] += self.cards
        state.short_row = self.row if self.still_short else None

    def sentence(self, content: Content) -> str:
        return f"Row {self.row + 1} is filled with {names(content, self.cards)}."


class DeckRanOut(Public, frozen=True):
    last_round: int

    def apply(self, state: State) -> None:
        state.last_round = self.last_round

    def sentence(self, content: Content) -> str:
        return f"The draw deck has run out. Round {self.last_round} will be the last."


class DiscardsReused(Public, frozen=True):
    def apply(self, state: State) -> None:
        state.cards.reuse_discards()

    def sentence(self, content: Content) -> str:
        return "The Reserve is empty, so the discards are shuffled to take its place."

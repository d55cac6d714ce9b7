"""Paying, and buying batteries and transport."""

from domain.games.blackout_hong_kong.components import Content, Resource
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import State
from domain.games.blackout_hong_kong.wording import amount, price_words
from domain.pieces.words import who


class BatteriesBought(Public, frozen=True):
    seat: int
    count: int
    money: int

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.resources["battery"] += self.count
        player.money -= self.money

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} buys {amount(self.count, 'battery')} for ${self.money}."


class TransportBought(Public, frozen=True):
    seat: int
    count: int
    vp: int

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.transport += self.count
        player.vp -= self.vp

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} spends {self.vp} VP on {self.count} transport."


class PricePaid(Public, frozen=True):
    seat: int
    card: str
    resources: tuple[Resource, ...]
    money: int

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.money -= self.money
        for resource in self.resources:
            player.resources[resource] -= 1

    def sentence(self, content: Content) -> str:
        price = price_words(self.resources, self.money)
        return f"{who(self.seat)} pays {price} for {content.card[self.card].name}."

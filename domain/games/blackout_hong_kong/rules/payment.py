"""Paying from the rondel, and buying batteries and transport on the spot (BO4, BO36)."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from domain.games.blackout_hong_kong.components import Deal, Good, Resource
from domain.games.blackout_hong_kong.events.base import Events
from domain.games.blackout_hong_kong.events.payment import BatteriesBought, PricePaid, TransportBought
from domain.games.blackout_hong_kong.state import PlayerState, State
from domain.games.blackout_hong_kong.wording import amount, amounts, price_words
from domain.pieces.words import listed

BATTERY_PRICE = 5
TRANSPORT_PRICE_IN_VP = 1


@lru_cache(maxsize=1024)
def tallied(goods: tuple[Good, ...]) -> tuple[tuple[Good, int], ...]:
    return tuple(Counter(goods).items())


def shortfall(player: PlayerState, deal: Deal) -> int:
    return sum(max(0, count - player.resources[good]) for good, count in tallied(deal.pay))


def ways_to_pay(player: PlayerState, deal: Deal, income: int = 0) -> Iterator[tuple[Good, ...]]:
    """Each way to pay, as the resources that batteries replace. The first uses the fewest batteries."""
    spare_money = player.money + income - deal.money
    batteries = player.resources["battery"] + spare_money // BATTERY_PRICE
    if spare_money < 0 or shortfall(player, deal) > batteries:
        return
    choices = [
        [(good,) * swapped for swapped in range(max(0, count - player.resources[good]), count + 1)]
        for good, count in tallied(deal.pay)
    ]
    for choice in product(*choices):
        way: tuple[Good, ...] = sum(choice, ())
        if len(way) <= batteries:
            yield way


def batteries_to_buy(player: PlayerState, batteries: tuple[Good, ...]) -> int:
    return max(0, len(batteries) - player.resources["battery"])


def resources_paid(deal: Deal, batteries: tuple[Good, ...]) -> tuple[Resource, ...]:
    paid: list[Resource] = list(deal.pay)
    for good in batteries:
        paid.remove(good)
        paid.append("battery")
    return tuple(paid)


def pay(state: State, seat: int, card: str, deal: Deal, batteries: tuple[Good, ...]) -> Events:
    if bought := batteries_to_buy(state.players[seat], batteries):
        yield BatteriesBought(seat, bought, bought * BATTERY_PRICE)
    if deal.pay or deal.money:
        yield PricePaid(seat, card, resources_paid(deal, batteries), deal.money)


def payment_words(player: PlayerState, deal: Deal, batteries: tuple[Good, ...]) -> str:
    price, bought = (
        price_words(resources_paid(deal, batteries), deal.money),
        batteries_to_buy(player, batteries),
    )
    return f"{price} (buying {amount(bought, 'battery')} for ${bought * BATTERY_PRICE})" if bought else price


def why_not_payable(player: PlayerState, deal: Deal, income: int = 0) -> str:
    fewest = next(ways_to_pay(player, deal, income), None)
    if fewest is None:
        price = price_words(deal.pay, deal.money)
        return f"You cannot pay {price}, even with batteries at ${BATTERY_PRICE} each."
    needed = f" They must cover at least {listed(amounts(fewest))}." if fewest else ""
    return f"Batteries that you own or can afford stand in for parts of the price, in its order.{needed}"


def top_up_transport(state: State, seat: int, needed: int) -> Events:
    missing = needed - state.players[seat].transport
    if missing > 0:
        yield TransportBought(seat, missing, missing * TRANSPORT_PRICE_IN_VP)


def fare_words(transport: int, needed: int) -> str:
    """Such as ' (2 transport)'. It adds the price in VP of any transport that must be bought."""
    bought = needed - transport
    if bought > 0:
        return f" ({needed} transport, buying {bought} for {bought * TRANSPORT_PRICE_IN_VP} VP)"
    return f" ({needed} transport)" if needed else ""

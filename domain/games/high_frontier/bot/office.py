"""What the bot wants on Earth: cards, money, and a launch."""

from collections.abc import Iterable, Sequence

from domain.games.high_frontier.actions import (
    Boost,
    Decommission,
    LoadFuel,
    Research,
    SellCard,
    TakeIncome,
    UnloadFuel,
)
from domain.games.high_frontier.bot.kits import Kit, best_kit
from domain.games.high_frontier.bot.pilot import Pilot, Wishes
from domain.games.high_frontier.components import DECKS, SUPPORT_DECKS, Content, DeckName, Part
from domain.games.high_frontier.fuel import whole
from domain.games.high_frontier.rig import rig_of
from domain.games.high_frontier.rules import auction, loads
from domain.games.high_frontier.rules.dangers import TIGER_TEAM_COST
from domain.games.high_frontier.state import Stack, State

RICH = 20
"""With this much WT, a second rocket is worth collecting while the first is away."""
RESALE = (0.0, 2.0, 3.5, 4.3, 5.0)
"""What so many unwanted cards are worth, less the trouble of selling them."""
WORTHWHILE_GAIN = 2.5
MOST_CARDS_KEPT = 7


def pool_of(content: Content, state: State, seat: int) -> list[Part]:
    """The cards that the next launch can count on. A builder's come back when it has built."""
    player = state.players[seat]
    pool = [Part(card) for card in player.hand]
    for stack in player.stacks.values():
        if stack.place == content.map.home:
            pool += stack.parts
        elif player.water < RICH and rig_of(content, stack.parts).works:
            pool += [Part(part.card) for part in stack.parts]
    return pool


def kit_with(content: Content, pool: list[Part], cards: Iterable[str] = ()) -> Kit:
    return best_kit(content, tuple(sorted([*pool, *map(Part, cards)])))


def worth_of_lot(content: Content, state: State, seat: int, cards: Sequence[str]) -> float:
    pool = pool_of(content, state, seat)
    before, after = kit_with(content, pool), kit_with(content, pool, cards)
    unwanted = len(cards) + len(before.parts) - len(after.parts)
    types = {content.map.site[site].spectral for site in state.factories_of(seat)}
    producible = sum(content.card[card].spectral in types for card in cards)
    return (
        0.6 * (before.cost - after.cost) + RESALE[max(0, min(unwanted, len(RESALE) - 1))] + 1.5 * producible
    )


def launch(pilot: Pilot) -> Wishes:
    """Boost, fuel and go in one turn, once there is WT for all of it."""
    content, player, home = pilot.content, pilot.player, pilot.chart.home
    numbers = loads.receivers(player, home)
    if not numbers:
        return
    number, stack = numbers[0], player.stacks.get(numbers[0]) or Stack(home)
    kit = kit_with(content, [*stack.parts], player.hand)
    yield from (Decommission(part.card) for part in stack.parts if part not in kit.parts)
    mission = pilot.mission_for(kit, home, "home")
    if mission is None:
        yield UnloadFuel(number, whole(stack.fuel))
        return
    absent = [part.card for part in kit.parts if part not in stack.parts]
    tanks = mission.tanks - whole(stack.fuel)
    hazards = mission.course.hazards
    if player.water < sum(content.white[card].mass for card in absent) + tanks + TIGER_TEAM_COST * hazards:
        return
    if absent:
        yield from (Boost(card, number) for card in absent)
    elif tanks:
        yield LoadFuel(number, tanks) if tanks > 0 else UnloadFuel(number, -tanks)
    elif fuelled := pilot.mission_of(stack, "none"):
        yield from pilot.fly(number, stack, fuelled)


def earn(pilot: Pilot) -> Wishes:
    """Research or income, with the sale of what no rocket needs."""
    content, state, turn = pilot.content, pilot.state, pilot.turn
    if turn.earth_action and not (turn.earth_action == "income" and turn.earth_action_open):
        return
    pool = pool_of(content, state, turn.seat)
    kit = kit_with(content, pool)
    unwanted = _unwanted(pilot, kit)
    if turn.earth_action is None:
        yield from _research(pilot, pool, kit, has_sales=bool(unwanted))
        yield TakeIncome()
    yield from map(SellCard, unwanted)


def _unwanted(pilot: Pilot, kit: Kit) -> list[str]:
    content, hand = pilot.content, pilot.player.hand
    sites = [*pilot.factories, *pilot.frontier.unbuilt]
    types = {pilot.chart.site[site].spectral for site in sites} if len(hand) <= MOST_CARDS_KEPT else set()
    spare = [card for card in hand if card in content.card and not kit.uses(card)]
    return [card for card in spare if content.card[card].spectral not in types]


def _research(pilot: Pilot, pool: list[Part], kit: Kit, has_sales: bool) -> Wishes:
    content, player = pilot.content, pilot.player
    tops = {name: top for name in DECKS if (top := pilot.state.decks[name].top)}
    supports = [deck for deck in SUPPORT_DECKS if deck in tops]
    held = [content.kind[card] for card in player.cards]
    lots = []
    for main in [*(deck for deck in tops if deck not in SUPPORT_DECKS), None]:
        offered = [main, *supports] if main else supports
        better = kit_with(content, pool, (tops[deck] for deck in offered))
        # Cards that cost no penalty are thrown in: they sell, and they raise the bids.
        decks = [deck for deck in offered if better.uses(tops[deck]) or deck not in held]
        if decks:
            lots.append((kit.cost - better.cost - auction.penalty(content, player, decks), decks))
    for gain, decks in sorted(lots, reverse=True):
        spare_cash = player.water - auction.penalty(content, player, decks)
        if (gain >= WORTHWHILE_GAIN and (spare_cash >= 3 or not has_sales)) or (
            len(decks) > 2 and not has_sales
        ):
            yield _lot(decks)
    if not has_sales:
        yield from _for_the_factories(pilot, tops)
        # Nothing on show helps, so turn over a deck that might.
        yield from (_lot([deck]) for deck in kit.gaps)
        if player.water >= RICH:
            yield _lot([DECKS[pilot.state.round % len(DECKS)]])


def _for_the_factories(pilot: Pilot, tops: dict[DeckName, str]) -> Wishes:
    """Cards that a factory could produce, from the decks that its next rocket lacks."""
    content = pilot.content
    for site in pilot.factories:
        lacking = best_kit(content, tuple(sorted(pilot.producible(site, pilot.player.hand)))).gaps
        matching = {part.card for part in pilot.producible(site, list(tops.values()))}
        yield from (_lot([deck]) for deck in lacking if tops.get(deck) in matching)


def _lot(decks: list[DeckName]) -> Research:
    return Research(decks[0], tuple(decks[1:]))

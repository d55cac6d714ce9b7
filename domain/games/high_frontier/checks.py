"""Invariants, and the tallies that simulations count."""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain.contract.event import Event
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.earth_actions import CardBoosted
from domain.games.high_frontier.events.flying import RadiationRolled, StackWrecked
from domain.games.high_frontier.events.site_actions import (
    CardProduced,
    FactoryBuilt,
    ProjectBuilt,
    SiteClaimed,
    SiteClosed,
)
from domain.games.high_frontier.rules import stacks
from domain.games.high_frontier.rules.fuel import MAX_WET_MASS
from domain.games.high_frontier.state import State, round_up


def faults(content: Content, state: State) -> Iterator[str]:
    held = [card for player in state.players for card in player.cards]
    piled = [
        card
        for deck in state.decks.values()
        for card in (deck.top, *deck.pile.undrawn, *deck.pile.bottom)
        if card
    ]
    if Counter(card for card in held + piled if not content.is_crew(card)) != Counter(content.card.keys()):
        yield "The cards do not add up."
    drawn = state.turn.award.drawn if state.turn.award else []
    kept = [token for player in state.players for token in player.tokens]
    if sorted([*map(int, state.bag.undrawn), *drawn, *kept]) != sorted(content.tokens):
        yield "The VP tokens do not add up."
    if state.claims.keys() & state.closed_sites:
        yield "A closed site is claimed."
    if any(claim.project and not claim.factory for claim in state.claims.values()):
        yield "A project has no factory."
    for seat in range(len(state.players)):
        yield from _faults_of(content, state, seat)


def _faults_of(content: Content, state: State, seat: int) -> Iterator[str]:
    player = state.players[seat]
    if player.water < (state.auction.bids.get(seat, 0) if state.auction else 0):
        yield f"Seat {seat} is in debt."
    if state.round and [card for card in player.cards if content.is_crew(card)] != [player.crew]:
        yield f"Seat {seat} does not have exactly its own crew."
    for stack in player.stacks.values():
        if stack.fuel < 0 or stacks.dry_mass(content, stack) + stack.fuel > MAX_WET_MASS:
            yield f"A stack of seat {seat} holds {stack.fuel} tanks."
        if not all(0 <= tanks <= round_up(stack.fuel) for tanks in (stack.tanks_moved, stack.tanks_landed)):
            yield f"A stack of seat {seat} has flown tanks that it does not hold."


def tally(content: Content, events: Sequence[Event[State, Content]]) -> Iterator[str]:
    for event in events:
        match event:
            case CardBoosted(card=card):
                yield f"boosted: {content.white[card].name}"
            case CardProduced(card=card):
                yield f"produced: {content.card[card].black.name}"
            case SiteClaimed(site=site):
                yield f"claimed: {content.map.name(site)}"
            case FactoryBuilt(spectral=spectral):
                yield f"factory of type {spectral}"
            case RadiationRolled(lost=lost) if lost:
                yield "cards lost to radiation"
            case ProjectBuilt() | SiteClosed() | StackWrecked():
                yield type(event).__name__


def expected_tallies(content: Content) -> Iterator[str]:
    yield from {f"boosted: {side.name}": None for side in content.white.values()}
    yield from (f"produced: {card.black.name}" for card in content.cards)
    yield from (
        f"factory of type {spectral}" for spectral in sorted({card.spectral for card in content.cards})
    )

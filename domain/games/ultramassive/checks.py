"""Invariants, and the tallies that simulations count."""

from collections import Counter
from collections.abc import Iterator, Sequence

from domain.contract.event import AnyEvent
from domain.contract.game import Result
from domain.games.ultramassive.components.pack import HAND_SIZE, Content
from domain.games.ultramassive.components.tokens import FULL_STACK, SPACES, counters_of, mass_of
from domain.games.ultramassive.events.black_hole import (
    AnomalyBought,
    CardEmpowered,
    CardPlayed,
    ResourceSiphoned,
    StacksAnnihilated,
)
from domain.games.ultramassive.events.whole_table import OptionDrafted, RoundBegan
from domain.games.ultramassive.state import PLAYS_PER_TURN, BlackHole, State


def faults(content: Content, state: State) -> Iterator[str]:
    played = [play.card for hole in state.holes for play in hole.plays]
    held = [card for hand in state.hands for card in hand]
    if sorted(state.deck.undrawn + state.deck.discards + played + held) != list(content.deck):
        yield "The cards do not add up."
    for hole, hand in zip(state.holes, state.hands, strict=True):
        if len(hole.plays) > PLAYS_PER_TURN or len(hole.plays) + len(hand) > HAND_SIZE:
            yield f"Seat {hole.seat} has had too many cards this round."
        yield from (f"Seat {hole.seat}: {fault}" for fault in _hole_faults(content, hole))


def _hole_faults(content: Content, hole: BlackHole) -> Iterator[str]:
    stacks = hole.blue + hole.pink
    if len(hole.blue) != SPACES or len(hole.pink) != SPACES:
        yield "a channel has the wrong length."
    if any(isinstance(stack, int) and not 0 <= stack <= FULL_STACK for stack in stacks):
        yield "a stack is too large."
    if (sum(map(mass_of, stacks)), sum(map(counters_of, stacks))) != (
        hole.mass_in_orbit,
        hole.counters_in_orbit,
    ):
        yield "the channels do not hold what was placed, less what was absorbed and annihilated."
    if hole.counters < 0:
        yield "Discovery Counters are overspent."
    if hole.size != sum(hole.mass >= size.mass for size in content.sizes[1:]):
        yield "the size does not match the mass."
    in_order = [each.id for kind in content.types for each in kind.anomalies[: kind.level(hole.anomalies)]]
    if sorted(in_order) != sorted(hole.anomalies):
        yield "anomalies were not bought once each and in order."


def main_type(events: Sequence[AnyEvent], seat: int) -> str | None:
    """The type of which the seat bought most anomalies. Of equals, the one that got there first."""
    bought = [event for event in events if isinstance(event, AnomalyBought) and event.seat == seat]
    return max(bought, key=lambda event: event.level).anomaly_type if bought else None


def tally(events: Sequence[AnyEvent], result: Result) -> Iterator[str]:
    yield from filter(None, map(_tally_of, events))
    players = len(result.scores)
    empowered = Counter(event.seat for event in events if isinstance(event, CardEmpowered))
    starter = next(event.starter for event in events if isinstance(event, RoundBegan))
    for seat in range(players):
        kind = main_type(events, seat) or "none"
        yield f"main type: {kind}"
        if empowered[seat]:
            yield "player used an Empowered Effect"
        if seat in result.winners:
            yield f"winner's main type: {kind}"
            yield f"winner's place in the first draft: {(seat - starter) % players + 1}"


def _tally_of(event: AnyEvent) -> str | None:
    match event:
        case CardPlayed():
            return f"played: {event.card}"
        case CardEmpowered():
            return f"empowered: {event.card}"
        case AnomalyBought():
            return f"bought: {event.anomaly}"
        case OptionDrafted():
            return f"drafted: {event.option}"
        case ResourceSiphoned():
            return f"siphoned: {event.resource}"
        case StacksAnnihilated():
            return "annihilation"
        case _:
            return None


def expected_tallies(content: Content) -> Iterator[str]:
    for card in content.cards:
        yield from (f"played: {card.id}", f"empowered: {card.id}")
    yield from (f"bought: {anomaly}" for anomaly in content.anomaly)
    yield from (f"drafted: {option.id}" for option in content.draft)
    yield from (f"siphoned: {resource}" for size in content.sizes for resource in size.siphon)
    yield from (f"winner's main type: {kind.id}" for kind in content.types)
    yield "annihilation"

"""A turn. These rules see only one black hole, so simultaneous turns are independent (UM27)."""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import chain

from domain.contract.action import Action
from domain.games.ultramassive.actions import BuyAnomaly, Empower, EndTurn, PlayCard
from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.events.black_hole import (
    AnomalyBought,
    CardEmpowered,
    CardPlayed,
    SeatEvent,
    SeatEvents,
    TurnEnded,
)
from domain.games.ultramassive.rules.anomalies import affordable, card_to_empower
from domain.games.ultramassive.rules.gaining import gain, gains, settle
from domain.games.ultramassive.state import PLAYS_PER_TURN, BlackHole


def legal_actions(content: Content, hole: BlackHole, hand: Iterable[str]) -> list[Action]:
    """UM24, UM26: pending resources come before the next card. Anomalies may be bought at any time."""
    actions = list(gains(content, hole))
    if not hole.in_turn:
        return actions
    if not hole.pending:
        if card_to_empower(content, hole):
            actions.append(Empower())
        if len(hole.plays) < PLAYS_PER_TURN:
            actions += map(PlayCard, dict.fromkeys(hand))
    actions += [BuyAnomaly(anomaly.id) for anomaly in affordable(content, hole)]
    return actions if hole.pending else [*actions, EndTurn()]


def take(content: Content, hole: BlackHole, action: Action) -> SeatEvents:
    match action:
        case PlayCard(card):
            yield CardPlayed(hole.seat, card, content.card[card].primary)
        case Empower():
            card = hole.plays[-1].card
            yield CardEmpowered(hole.seat, card, content.card[card].empowered)
        case BuyAnomaly(anomaly):
            kind = content.type_of_anomaly[anomaly]
            level = kind.level(hole.anomalies) + 1
            yield AnomalyBought(hole.seat, anomaly, kind.id, level, content.anomaly[anomaly].cost)
        case EndTurn():
            yield TurnEnded(hole.seat)
        case _:
            yield from gain(content, hole, action, gains(content, hole)[action])
    yield from settle(content, hole)


def try_out(content: Content, hole: BlackHole, action: Action) -> tuple[BlackHole, list[SeatEvent]]:
    """The black hole as a legal action would leave it, and the events on the way. For previews and bots."""
    after, events = copy(hole), []
    for event in take(content, after, action):
        event.change(after)
        events.append(event)
    return after, events


def outcomes(content: Content, hole: BlackHole) -> Iterator[BlackHole]:
    """The black hole after each way to gain something now. It is faster than `try_out` on each."""
    for action, resource in gains(content, hole).items():
        after = copy(hole)
        for event in chain(gain(content, after, action, resource), settle(content, after)):
            event.change(after)
        yield after

"""Anomalies and Empowered Effects."""

from domain.games.ultramassive.components.pack import Anomaly, Card, Content, Trigger
from domain.games.ultramassive.events.black_hole import AnomalyTriggered, SeatEvents
from domain.games.ultramassive.state import BlackHole


def affordable(content: Content, hole: BlackHole) -> list[Anomaly]:
    """UM26: in its turn, a seat may buy the next anomaly of a type with Discovery Counters."""
    for_sale = content.powers(hole.anomalies).for_sale if hole.in_turn else ()
    return [anomaly for anomaly in for_sale if anomaly.cost <= hole.counters]


def card_to_empower(content: Content, hole: BlackHole) -> Card | None:
    """UM11, UM29: the card just played, if its Empowered Effect is open and unused."""
    if not hole.plays or hole.plays[-1].empowered:
        return None
    card = content.card[hole.plays[-1].card]
    return card if card.type in content.powers(hole.anomalies).empowered_types else None


def rewards(content: Content, hole: BlackHole, trigger: Trigger) -> SeatEvents:
    for anomaly, reward in content.powers(hole.anomalies).rewards[trigger]:
        yield AnomalyTriggered(hole.seat, anomaly, reward.mass, reward.resources)

"""The keys by which the page marks and moves pieces."""

from collections.abc import Iterator

from domain.contract.event import Notice
from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.components.tokens import CHANNELS, OTHER, Channel, Stack
from domain.games.ultramassive.events.black_hole import (
    AnomalyBought,
    AnomalyTriggered,
    ChannelOrbited,
    StackAbsorbed,
    TokenPlaced,
    WormholeActivated,
)
from domain.games.ultramassive.events.whole_table import CardsDrawn, OptionDrafted
from domain.games.ultramassive.state import BlackHole


def space_key(seat: int, channel: Channel, space: int) -> str:
    return f"{seat}-{channel}-{space}"


def marked_by(notice: Notice[Content]) -> list[str]:
    match notice:
        case TokenPlaced():
            return [space_key(notice.seat, notice.channel, notice.space)]
        case ChannelOrbited():
            return [space_key(notice.seat, notice.channel, move.end) for move in notice.moves if move.end]
        case WormholeActivated():
            return [space_key(notice.seat, OTHER[notice.channel], notice.end)]
        case StackAbsorbed() | AnomalyTriggered() if notice.mass:
            return [f"core-{notice.seat}"]
        case AnomalyBought():
            return [f"anomaly-{notice.anomaly}"]
        case OptionDrafted():
            return [f"offer-{notice.draft_set}-{notice.place}"]
        case CardsDrawn():
            return [f"card-{card}" for card in notice.cards]
        case _:
            return []


def stacks(hole: BlackHole) -> Iterator[tuple[Channel, int, Stack, str]]:
    """Each stack with its place, and a key that it keeps through an orbit, so that it glides."""
    # An orbit keeps this sum and a placement changes it, so a new stack never takes an old one's key.
    placed = hole.mass - hole.mass_from_anomalies + hole.mass_in_orbit
    for channel in CHANNELS:
        lane = hole.lane(channel)
        for index, stack in enumerate(lane):
            if stack:
                worth = hole.counters + hole.counters_in_orbit if stack == "minor_antimatter" else placed
                alike = lane[:index].count(stack)
                yield channel, index + 1, stack, f"{hole.seat}-{channel}-{stack}-{alike}-{worth}"

"""Gaining resources: which are due, the ways to gain each, and losing those that have no place."""

from domain.contract.action import Action
from domain.games.ultramassive.actions import (
    ActivateWormhole,
    LoseResource,
    OrbitChannel,
    PlaceToken,
    SiphonResource,
)
from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.components.resources import (
    Antimatter,
    Discovery,
    Matter,
    Orbit,
    Resource,
    Siphon,
    Wormhole,
)
from domain.games.ultramassive.components.tokens import CHANNELS
from domain.games.ultramassive.events.black_hole import (
    DiscoveryMade,
    ResourceLost,
    ResourceSiphoned,
    SeatEvents,
)
from domain.games.ultramassive.rules.anomalies import affordable, rewards
from domain.games.ultramassive.rules.channels import (
    activate_wormhole,
    entries,
    orbit_channel,
    place,
    placing,
    wormhole_is_open,
)
from domain.games.ultramassive.rules.siphon_track import grow, siphon_options
from domain.games.ultramassive.state import BlackHole


def due(hole: BlackHole) -> tuple[Resource, ...]:
    """UM8, UM28: drafted resources are gained in any order, and a card's as they are printed."""
    return hole.pending[:1] if hole.in_turn else hole.pending


def gains(content: Content, hole: BlackHole) -> dict[Action, Resource]:
    """Each way to gain something now, with the resource that it uses up."""
    found: dict[Action, Resource] = {}
    choices = [(resource, ways(content, hole, resource)) for resource in due(hole)]
    # If two resources allow the same action, it uses up the one with fewer other uses.
    for resource, actions in sorted(choices, key=lambda choice: -len(choice[1])):
        found |= dict.fromkeys(actions or [LoseResource(resource)], resource)
    return found


def ways(content: Content, hole: BlackHole, resource: Resource) -> list[Action]:
    match resource:
        case Matter() | Antimatter():
            return [
                PlaceToken(resource.token, channel, space)
                for space in entries(content, hole, resource)
                for channel in CHANNELS
                if placing(resource.token, hole.at(channel, space)) is not None
            ]
        case Orbit(spaces, only):
            return [OrbitChannel(channel, spaces) for channel in CHANNELS if only in (None, channel)]
        case Wormhole():
            return [ActivateWormhole(channel) for channel in CHANNELS if wormhole_is_open(hole, channel)]
        case Siphon():
            return [SiphonResource(offered) for offered in siphon_options(content, hole)]
        case Discovery():
            return []


def gain(content: Content, hole: BlackHole, action: Action, resource: Resource) -> SeatEvents:
    match action, resource:
        case PlaceToken(_, channel, space), Matter() | Antimatter() as token:
            yield from place(hole, token, channel, space)
        case OrbitChannel(channel), Orbit() as used:
            yield from orbit_channel(content, hole, used, channel)
        case ActivateWormhole(channel), _:
            yield from activate_wormhole(content, hole, channel)
        case SiphonResource(chosen), _:
            yield ResourceSiphoned(hole.seat, chosen)
            yield from rewards(content, hole, "siphon")
        case LoseResource(), _:
            yield ResourceLost(hole.seat, resource)


def settle(content: Content, hole: BlackHole) -> SeatEvents:
    """Carry on through all that offers no choice. UM24: what has no legal place is lost."""
    yield from grow(content, hole)
    while resources := due(hole):
        if Discovery() in resources:
            yield DiscoveryMade(hole.seat, 1)
        elif any(ways(content, hole, resource) for resource in resources):
            return
        elif isinstance(resources[0], Matter | Antimatter) and affordable(content, hole):
            return  # An anomaly bought now might make room for it.
        else:
            yield ResourceLost(hole.seat, resources[0])

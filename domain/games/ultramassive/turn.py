"""Gaining resources and taking a turn. These rules see one black hole, so turns cannot touch (UM27)."""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import chain

from domain.contract.action import Action
from domain.games.ultramassive.actions import (
    ActivateWormhole,
    BuyAnomaly,
    Empower,
    EndTurn,
    LoseResource,
    OrbitChannel,
    PlaceToken,
    PlayCard,
    SiphonResource,
)
from domain.games.ultramassive.channels import (
    CHANNELS,
    EMPTY,
    ENTRY,
    FULL_STACK,
    OTHER,
    RIFT,
    STACK_OF,
    WORMHOLE,
    Channel,
    Stack,
    counters_of,
    is_antimatter,
    mass_of,
    meeting,
    orbit,
    placing,
)
from domain.games.ultramassive.components import Anomaly, Card, Content, Occasion
from domain.games.ultramassive.resources import (
    Antimatter,
    Discovery,
    Matter,
    Orbit,
    Placeable,
    Resource,
    Siphon,
    Wormhole,
)
from domain.games.ultramassive.seat_events import (
    AnomalyBought,
    AnomalyTriggered,
    CardEmpowered,
    CardPlayed,
    ChannelOrbited,
    DiscoveryMade,
    ResourceLost,
    ResourceSiphoned,
    SeatEvent,
    SizeReached,
    StackAbsorbed,
    StacksAnnihilated,
    TokenPlaced,
    TurnEnded,
    WormholeActivated,
)
from domain.games.ultramassive.state import PLAYS_PER_TURN, BlackHole

Events = Iterator[SeatEvent]


# What is legal


def legal_actions(content: Content, hole: BlackHole, hand: Iterable[str]) -> list[Action]:
    """UM24, UM26. What is pending comes before another card or the end of the turn. Buying never waits."""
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


def affordable(content: Content, hole: BlackHole) -> list[Anomaly]:
    """UM26."""
    for_sale = content.powers(hole.anomalies).for_sale if hole.in_turn else ()
    return [anomaly for anomaly in for_sale if anomaly.cost <= hole.counters]


def due(hole: BlackHole) -> tuple[Resource, ...]:
    """UM8, UM28. Drafted resources are gained in any order, and a card's as they are printed."""
    return hole.pending[:1] if hole.in_turn else hole.pending


def gains(content: Content, hole: BlackHole) -> dict[Action, Resource]:
    """Each way to gain something now, with the resource that it uses up."""
    found: dict[Action, Resource] = {}
    choices = [(resource, ways(content, hole, resource)) for resource in due(hole)]
    # Where two resources allow the same action, it uses up the one that allows less.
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


def entries(content: Content, hole: BlackHole, resource: Placeable) -> tuple[int, ...]:
    """UM2, UM5. The spaces on which a token may enter."""
    powers = content.powers(hole.anomalies)
    if isinstance(resource, Matter):
        return (resource.space, *powers.matter_entries)
    return (ENTRY, *powers.antimatter_entries)


def wormhole_is_open(hole: BlackHole, channel: Channel) -> bool:
    """UM23."""
    moving = hole.at(channel, WORMHOLE)
    return moving != EMPTY and meeting(moving, hole.at(OTHER[channel], RIFT)) is not None


def siphon_reach(content: Content, hole: BlackHole) -> int:
    """UM4. The largest size from which the black hole may siphon."""
    return hole.size + content.powers(hole.anomalies).reach


def siphon_options(content: Content, hole: BlackHole) -> list[Resource]:
    return [offered for size in content.sizes[: siphon_reach(content, hole) + 1] for offered in size.siphon]


def card_to_empower(content: Content, hole: BlackHole) -> Card | None:
    """UM11, UM29. The card just played, if its Empowered Effect is open and unused."""
    if not hole.plays or hole.plays[-1].empowered:
        return None
    card = content.card[hole.plays[-1].card]
    return card if card.type in content.powers(hole.anomalies).empowered_types else None


# What an action does


def take(content: Content, hole: BlackHole, action: Action) -> Events:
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


def gain(content: Content, hole: BlackHole, action: Action, resource: Resource) -> Events:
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


def place(hole: BlackHole, resource: Placeable, channel: Channel, space: int) -> Events:
    """UM2, UM5."""
    arriving, resting = STACK_OF[resource.token], hole.at(channel, space)
    left = placing(resource.token, resting) or EMPTY
    yield TokenPlaced(hole.seat, resource, channel, space, left, mass_of(arriving), counters_of(arriving))
    if left == EMPTY:
        yield annihilation(hole, channel, space, arriving, resting)


def orbit_channel(content: Content, hole: BlackHole, resource: Orbit, channel: Channel) -> Events:
    """UM3. Everything moves before anything pays."""
    moves = orbit(hole.lane(channel), resource.spaces)
    yield ChannelOrbited(hole.seat, resource, channel, moves)
    absorbed = [move for move in moves if move.by]
    for move in absorbed:
        yield from absorb(content, hole, channel, move.stack, on_rift=move.by == "rift")
    if len(absorbed) >= 2:
        yield from rewards(content, hole, "double_absorption")


def activate_wormhole(content: Content, hole: BlackHole, channel: Channel) -> Events:
    """UM6, UM23. Annihilation comes before the Rift can absorb."""
    exit_channel = OTHER[channel]
    moving, resting = hole.at(channel, WORMHOLE), hole.at(exit_channel, RIFT)
    left = meeting(moving, resting) or EMPTY
    absorbed = is_antimatter(left)
    yield WormholeActivated(hole.seat, channel, WORMHOLE, RIFT, moving, EMPTY if absorbed else left)
    if left == EMPTY:
        yield annihilation(hole, exit_channel, RIFT, moving, resting)
    elif absorbed:
        yield from absorb(content, hole, exit_channel, left, on_rift=True)
    yield from rewards(content, hole, "wormhole")


def absorb(content: Content, hole: BlackHole, channel: Channel, stack: Stack, on_rift: bool) -> Events:
    """UM1."""
    yield StackAbsorbed(
        hole.seat, channel, stack, "rift" if on_rift else "black_hole", mass_of(stack), counters_of(stack)
    )
    if on_rift:
        yield from rewards(content, hole, "rift")
    elif stack == FULL_STACK:
        yield from rewards(content, hole, "full_stack")


def annihilation(hole: BlackHole, channel: Channel, space: int, one: Stack, other: Stack) -> SeatEvent:
    (matter,) = (stack for stack in (one, other) if isinstance(stack, int))
    (antimatter,) = (stack for stack in (one, other) if isinstance(stack, str))
    return StacksAnnihilated(
        hole.seat, channel, space, matter, antimatter, matter + mass_of(antimatter), counters_of(antimatter)
    )


def rewards(content: Content, hole: BlackHole, occasion: Occasion) -> Events:
    for anomaly, reward in content.powers(hole.anomalies).rewards[occasion]:
        yield AnomalyTriggered(hole.seat, anomaly, reward.mass, reward.resources)


def grow(content: Content, hole: BlackHole) -> Events:
    """UM21."""
    while hole.size + 1 < len(content.sizes) and hole.mass >= content.sizes[hole.size + 1].mass:
        yield SizeReached(hole.seat, hole.size + 1)


def settle(content: Content, hole: BlackHole) -> Events:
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


def foresee(content: Content, hole: BlackHole, action: Action) -> tuple[BlackHole, list[SeatEvent]]:
    """The black hole as a legal action would leave it, and the events on the way. For previews and bots."""
    after, events = copy(hole), []
    for event in take(content, after, action):
        event.change(after)
        events.append(event)
    return after, events


def outcomes(content: Content, hole: BlackHole) -> Iterator[BlackHole]:
    """The black hole after each way to gain something now: `foresee`, without listing the ways anew."""
    for action, resource in gains(content, hole).items():
        after = copy(hole)
        for event in chain(gain(content, after, action, resource), settle(content, after)):
            event.change(after)
        yield after

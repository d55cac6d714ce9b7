"""The channels: placing, orbiting, wormholes, absorbing and annihilating."""

from functools import cache, lru_cache

from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.components.resources import Matter, Orbit, Placeable
from domain.games.ultramassive.components.tokens import (
    EMPTY,
    ENTRY,
    FULL_STACK,
    OTHER,
    RIFT,
    SPACES,
    STACK_OF,
    WORMHOLE,
    Channel,
    Lane,
    Stack,
    Token,
    counters_of,
    is_antimatter,
    mass_of,
)
from domain.games.ultramassive.events.black_hole import (
    ChannelOrbited,
    SeatEvent,
    SeatEvents,
    StackAbsorbed,
    StackMove,
    StacksAnnihilated,
    TokenPlaced,
    WormholeActivated,
)
from domain.games.ultramassive.rules.anomalies import rewards
from domain.games.ultramassive.state import BlackHole


def meeting(arriving: Stack, resting: Stack) -> Stack | None:
    """UM5, UM23: what is left when one stack lands on another, or None if they may not meet."""
    if resting == EMPTY:
        return arriving
    if isinstance(arriving, int) and isinstance(resting, int):
        return arriving + resting if arriving + resting <= FULL_STACK else None
    if is_antimatter(arriving) and is_antimatter(resting):
        return None
    return EMPTY


@cache
def placing(token: Token, resting: Stack) -> Stack | None:
    """UM2, UM5: what is left when a token is placed on a stack. Nothing may be placed on antimatter."""
    return None if is_antimatter(resting) else meeting(STACK_OF[token], resting)


@lru_cache(maxsize=1 << 14)
def orbit(lane: Lane, spaces: int) -> tuple[StackMove, ...]:
    """UM3, UM6, UM22: every stack's move, innermost first."""
    return tuple(
        _move(stack, start, start + spaces) for start in range(SPACES, 0, -1) if (stack := lane[start - 1])
    )


def _move(stack: Stack, start: int, end: int) -> StackMove:
    if end > SPACES:
        return StackMove(stack, start, None, "black_hole")
    if end == RIFT and is_antimatter(stack):
        return StackMove(stack, start, None, "rift")
    return StackMove(stack, start, end)


def entries(content: Content, hole: BlackHole, resource: Placeable) -> tuple[int, ...]:
    """UM2, UM5: the spaces on which a token may enter."""
    powers = content.powers(hole.anomalies)
    if isinstance(resource, Matter):
        return (resource.space, *powers.matter_entries)
    return (ENTRY, *powers.antimatter_entries)


def wormhole_is_open(hole: BlackHole, channel: Channel) -> bool:
    """UM23: a wormhole needs a stack on space 2 that may land on space 3 of the other channel."""
    moving = hole.at(channel, WORMHOLE)
    return moving != EMPTY and meeting(moving, hole.at(OTHER[channel], RIFT)) is not None


def place(hole: BlackHole, resource: Placeable, channel: Channel, space: int) -> SeatEvents:
    """UM2, UM5: matter merges with matter. Antimatter placed on matter annihilates both."""
    arriving, resting = STACK_OF[resource.token], hole.at(channel, space)
    left = placing(resource.token, resting) or EMPTY
    yield TokenPlaced(hole.seat, resource, channel, space, left, mass_of(arriving), counters_of(arriving))
    if left == EMPTY:
        yield annihilation(hole, channel, space, arriving, resting)


def orbit_channel(content: Content, hole: BlackHole, resource: Orbit, channel: Channel) -> SeatEvents:
    """UM3: every stack moves first, and then the absorbed ones pay."""
    moves = orbit(hole.lane(channel), resource.spaces)
    yield ChannelOrbited(hole.seat, resource, channel, moves)
    absorbed = [move for move in moves if move.by]
    for move in absorbed:
        yield from absorb(content, hole, channel, move.stack, on_rift=move.by == "rift")
    if len(absorbed) >= 2:
        yield from rewards(content, hole, "double_absorption")


def activate_wormhole(content: Content, hole: BlackHole, channel: Channel) -> SeatEvents:
    """UM6, UM23: annihilation comes before the Rift can absorb."""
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


def absorb(content: Content, hole: BlackHole, channel: Channel, stack: Stack, on_rift: bool) -> SeatEvents:
    """UM1: an absorbed stack pays its mass or its Discovery Counter."""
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

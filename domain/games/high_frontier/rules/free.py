"""The free actions (HF16, HF33)."""

from collections.abc import Iterator
from fractions import Fraction

from domain.contract.action import Action
from domain.games.high_frontier.actions import (
    CreateStack,
    Decommission,
    Discard,
    Jettison,
    Lighten,
    LoadFuel,
    RemoveStack,
    TransferCard,
    TransferFuel,
    UnloadFuel,
)
from domain.games.high_frontier.components import Content
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.events.stacks import (
    CardDecommissioned,
    CardDiscarded,
    CardTransferred,
    FuelJettisoned,
    FuelLoaded,
    FuelTransferred,
    FuelUnloaded,
    StackCreated,
    StackRemoved,
)
from domain.games.high_frontier.fuel import begun, whole
from domain.games.high_frontier.rules import loads
from domain.games.high_frontier.state import STACK_NAMES, Stack, State, due
from domain.pieces.words import listed

FREE_ACTIONS_A_TURN = 30
PORTIONS = (1, 2, 3, 5, 10)
NOTHING_JOINS = "Nothing joins a stack during its move."

CardChoice = TransferCard | Decommission | Discard
FuelChoice = TransferFuel | Jettison | Lighten | LoadFuel | UnloadFuel
FreeChoice = CreateStack | RemoveStack | CardChoice | FuelChoice


def portions(stack: Stack) -> list[int | None]:
    """HF46: the amounts of a stack's fuel that one action can shift. None is all of it."""
    held = begun(stack.fuel)
    return [*(tanks for tanks in PORTIONS if tanks < held), None] if held else []


def amount(stack: Stack, tanks: int | None) -> Fraction:
    return stack.fuel if tanks is None else Fraction(tanks)


def spent_among(stack: Stack, tanks: Fraction) -> tuple[int, int]:
    """HF11: how many of the tanks that leave have moved, and how many have landed. Fresh ones go first."""
    staying = begun(stack.fuel - tanks)
    return max(0, stack.tanks_moved - staying), max(0, stack.tanks_landed - staying)


def against_portion(stack: Stack, tanks: int | None) -> str | None:
    if tanks not in portions(stack):
        return f"Shift {listed(PORTIONS, 'or')} tanks from a stack that holds more, or all of its fuel."
    return None


def stack_places(content: Content, state: State) -> list[str]:
    """HF45: the places where a new stack could be given anything."""
    stacked = [stack.place for player in state.players for stack in player.stacks.values()]
    return list(dict.fromkeys([content.map.home, *state.factories_of(state.turn.seat), *stacked]))


def actions(content: Content, state: State) -> Iterator[Action]:
    player = state.active
    if player.spare_number:
        yield from map(CreateStack, stack_places(content, state))
    yield from (Discard(card) for card in player.cards if card in content.card)
    for number, stack in player.stacks.items():
        yield from _stack_actions(content, state, number, stack)


def _stack_actions(content: Content, state: State, number: int, stack: Stack) -> Iterator[Action]:
    player, turn = state.active, state.turn
    at_home, shares = stack.place == content.map.home, portions(stack)
    yield from (Decommission(part.card) for part in stack.parts if at_home or part.card in content.card)
    for other in loads.receivers(player, stack.place):
        if other == number or turn.is_moving(other):
            continue
        target = player.stacks.get(other)
        room = loads.room(content, target)
        yield from (TransferCard(part.card, other) for part in stack.parts if content.side(part).mass <= room)
        for tanks in shares:
            if (tanks or begun(stack.fuel)) <= room or loads.has_room(content, target, tanks or stack.fuel):
                yield TransferFuel(number, other, tanks)
    yield from (Jettison(number, tanks) for tanks in shares)
    yield from (Lighten(number, mass) for mass in loads.lightenings(content, stack))
    if at_home:
        yield from (UnloadFuel(number, tanks + 1) for tanks in range(whole(stack.fuel)))
    if turn.is_moving(number):
        return
    if at_home:
        yield from (
            LoadFuel(number, tanks + 1) for tanks in range(min(player.water, loads.room(content, stack)))
        )
    if not stack.parts and not shares:
        yield RemoveStack(number)


def objection(content: Content, state: State, action: FreeChoice) -> str | None:
    match action:
        case CreateStack(place):
            if state.active.spare_number is None:
                return f"You may have {len(STACK_NAMES)} stacks at most."
            if place not in stack_places(content, state):
                return "A stack begins in low Earth orbit, at a factory of yours, or beside another stack."
            return None
        case TransferCard() | Decommission() | Discard():
            return _against_card_action(content, state, action)
    stack = state.active.stacks.get(action.stack)
    if stack is None:
        return loads.NO_SUCH_STACK
    if isinstance(action, RemoveStack):
        in_use = stack.parts or stack.fuel or state.turn.is_moving(action.stack)
        return "Only an empty stack that is at rest can be removed." if in_use else None
    return _against_fuel_action(content, state, stack, action)


def _against_joining(
    content: Content, state: State, source: int, target: int, mass: Fraction | int
) -> str | None:
    if source == target:
        return "A transfer goes from one stack to another."
    if state.turn.is_moving(target):
        return NOTHING_JOINS
    return loads.cannot_receive(content, state.active, target, state.active.stacks[source].place, mass)


def _against_card_action(content: Content, state: State, action: CardChoice) -> str | None:
    player, card = state.active, action.card
    if isinstance(action, Discard):
        if card not in player.cards:
            return "That card is not yours."
        return "A crew has no deck to be discarded to." if content.is_crew(card) else None
    number = player.holder(card)
    if number is None:
        return loads.NOT_IN_A_STACK
    stack = player.stacks[number]
    if isinstance(action, TransferCard):
        return _against_joining(
            content, state, number, action.to_stack, content.side(due(stack.part(card))).mass
        )
    stranded = content.is_crew(card) and stack.place != content.map.home
    return "A crew is decommissioned only in low Earth orbit." if stranded else None


def _against_fuel_action(content: Content, state: State, stack: Stack, action: FuelChoice) -> str | None:
    match action:
        case Jettison(tanks=tanks):
            return against_portion(stack, tanks)
        case Lighten(wet_mass=heaviest):
            possible = heaviest in loads.lightenings(content, stack)
            return (
                None if possible else "That is not the top of a lighter mass class that the stack can reach."
            )
        case TransferFuel(number, target, tanks):
            mass = amount(stack, tanks)
            return against_portion(stack, tanks) or _against_joining(content, state, number, target, mass)
    if stack.place != content.map.home:
        return "WT and fuel convert only in low Earth orbit."
    held = state.active.water if isinstance(action, LoadFuel) else whole(stack.fuel)
    if not 1 <= action.tanks <= held:
        return f"Convert at least 1 whole tank, and no more than the {held} that there are."
    if isinstance(action, UnloadFuel):
        return None
    if state.turn.is_moving(action.stack):
        return NOTHING_JOINS
    return loads.TOO_HEAVY if action.tanks > loads.room(content, stack) else None


def play(content: Content, state: State, action: FreeChoice) -> Events:
    seat, player = state.turn.seat, state.active
    match action:
        case CreateStack(place):
            yield StackCreated(seat, due(player.spare_number), place)
        case RemoveStack(number):
            yield StackRemoved(seat, number)
        case TransferCard(card, target):
            number = due(player.holder(card))
            yield CardTransferred(seat, due(player.stacks[number].part(card)), number, target)
        case Decommission(card):
            number = due(player.holder(card))
            yield CardDecommissioned(seat, due(player.stacks[number].part(card)), number)
        case Discard(card):
            yield CardDiscarded(seat, card, content.card[card].deck, player.holder(card))
        case TransferFuel(number, target, tanks):
            fuel = amount(player.stacks[number], tanks)
            yield FuelTransferred(seat, number, target, fuel, *spent_among(player.stacks[number], fuel))
        case Jettison(number, tanks):
            yield FuelJettisoned(seat, number, amount(player.stacks[number], tanks))
        case Lighten(number, heaviest):
            stack = player.stacks[number]
            left = loads.fuel_left(content, stack, loads.lightenings(content, stack)[heaviest])
            yield FuelJettisoned(seat, number, stack.fuel - left)
        case LoadFuel(number, count):
            yield FuelLoaded(seat, number, count)
        case UnloadFuel(number, count):
            yield FuelUnloaded(seat, number, count)

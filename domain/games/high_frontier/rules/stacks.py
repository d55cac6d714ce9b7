"""What a stack weighs and holds, and which stacks can take more."""

from fractions import Fraction

from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules.fuel import MAX_WET_MASS, fuel_after, steps_in, steps_to_shed
from domain.games.high_frontier.rules.rockets import capabilities_of
from domain.games.high_frontier.state import STACK_NAMES, PlayerState, Stack, round_down, round_up

NO_SUCH_STACK = "You have no such stack."
NOT_IN_A_STACK = "That card is not in one of your stacks."
NOT_IN_HAND = "That card is not in your hand."
TOO_HEAVY = f"A stack's wet mass is at most {MAX_WET_MASS}."


def dry_mass(content: Content, stack: Stack) -> int:
    return capabilities_of(content, stack.parts).dry_mass


def wet_mass(content: Content, stack: Stack) -> int:
    """Rounded down, as acceleration needs it."""
    return dry_mass(content, stack) + round_down(stack.fuel)


def room(content: Content, stack: Stack | None) -> int:
    """HF31: the whole mass points that can still be added to a stack, or to a new one."""
    return MAX_WET_MASS - (dry_mass(content, stack) + round_up(stack.fuel) if stack else 0)


def has_room(content: Content, stack: Stack | None, mass: Fraction | int) -> bool:
    return mass + (dry_mass(content, stack) + stack.fuel if stack else 0) <= MAX_WET_MASS


def steps_left(content: Content, stack: Stack) -> int:
    return steps_in(dry_mass(content, stack), stack.fuel)


def fuel_left(content: Content, stack: Stack, steps: int) -> Fraction:
    return fuel_after(dry_mass(content, stack), stack.fuel, steps) if steps else stack.fuel


def lightenings(content: Content, stack: Stack) -> dict[int, int]:
    return steps_to_shed(dry_mass(content, stack), stack.fuel)


def receivers(player: PlayerState, place: str) -> list[int]:
    """The player's stacks at a place, then the number of a new one if another is allowed."""
    spare = player.spare_number
    here = [number for number, stack in player.stacks.items() if stack.place == place]
    return [*here, spare] if spare else here


def cannot_receive(
    content: Content, player: PlayerState, number: int, place: str, mass: Fraction | int
) -> str | None:
    if number not in receivers(player, place):
        return (
            f"It must go to a stack at {content.map.name(place)}: one that is there, or your next new one "
            f"(you may have {len(STACK_NAMES)})."
        )
    return None if has_room(content, player.stacks.get(number), mass) else TOO_HEAVY

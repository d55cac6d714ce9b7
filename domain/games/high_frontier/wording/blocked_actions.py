"""Why a stack cannot move, land or claim. The board lists these beside the stack."""

from msgspec import Struct

from domain.games.high_frontier.actions import ClaimSite, Land, LiftOff, StartMove
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules import flying, site_actions, stacks
from domain.games.high_frontier.rules.rockets import capabilities_of, lack
from domain.games.high_frontier.state import Stack, State


class BlockedAction(Struct, frozen=True):
    """Why a stack cannot do something, such as "land on Vesta"."""

    deed: str
    reason: str


def blocked_actions(
    content: Content, state: State, seat: int, number: int, stack: Stack
) -> list[BlockedAction]:
    """Why the stack cannot move, land, lift off or claim where it is, and which of its cards do not work."""
    space_map, capabilities = content.map, capabilities_of(content, stack.parts)
    found = [
        BlockedAction("use a card", reason)
        for part in stack.parts
        if (reason := lack(content, part, stack.parts))
    ]
    if seat == state.turn.seat and state.turn.is_moving(number):
        return found

    def lit(size: int) -> list[tuple[str, bool]]:
        """First the cheapest engine that is strong enough, or else the strongest. Its reason is given."""
        power = {each: flying.acceleration(content, stack, each) for each in capabilities.engines}
        best_first = sorted(power, key=lambda each: (-min(power[each], size + 1), each.surface_steps([size])))
        return [(engine.card, engine.afterburn) for engine in best_first]

    flights: dict[str, list[flying.Departure]]
    if stack.place in space_map.site:
        flights = {"lift off": [LiftOff(number, *each) for each in lit(space_map.site[stack.place].size)]}
    else:
        flights = {"move": [StartMove(number, *each) for each in lit(0)]}
        for site in space_map.below[stack.place]:
            engines = lit(space_map.site[site].size)
            flights[f"land on {space_map.name(site)}"] = [Land(number, site, *each) for each in engines]
    for deed, ways in flights.items():
        reasons = [flying.against_departure(content, state.turn, stack, way) for way in ways]
        found += _unless_allowed(deed, reasons, "It has no working thruster.")
    if (
        not any(each.deed == "move" for each in found)
        and stack.place in space_map.space
        and (reason := _cannot_burn(content, stack))
    ):
        found.append(BlockedAction("enter a burn", reason))
    best_first = sorted(capabilities.prospectors, key=lambda prospector: prospector.isru)
    for site in [stack.place] if stack.place in space_map.site else space_map.below[stack.place]:
        if site not in state.claims or state.claims[site].seat != seat:
            reasons = [
                site_actions.objection(content, state, seat, ClaimSite(site, each.card))
                for each in best_first
            ]
            found += _unless_allowed(
                f"claim {space_map.name(site)}", reasons, "It has no working robonaut or crew."
            )
    return found


def _unless_allowed(deed: str, reasons: list[str | None], with_no_means: str) -> list[BlockedAction]:
    return [] if None in reasons else [BlockedAction(deed, next(filter(None, reasons), with_no_means))]


def _cannot_burn(content: Content, stack: Stack) -> str | None:
    able = [
        each
        for each in capabilities_of(content, stack.parts).engines
        if flying.acceleration(content, stack, each)
    ]
    if not able:
        return "Its acceleration is 0. It is too heavy, or too far from the Sun."
    held = stacks.steps_left(content, stack)
    return (
        None
        if any(each.lighting_steps + each.consumption <= held for each in able)
        else "It has too little fuel."
    )

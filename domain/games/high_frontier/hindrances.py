"""Why a stack cannot do what its owner might expect of it."""

from msgspec import Struct

from domain.games.high_frontier.actions import ClaimSite, Land, LiftOff, StartMove
from domain.games.high_frontier.components import Content
from domain.games.high_frontier.rig import lack, rig_of
from domain.games.high_frontier.rules import flight, loads, sites
from domain.games.high_frontier.state import Stack, State


class Hindrance(Struct, frozen=True):
    """Why a stack cannot do something, such as "land on Vesta"."""

    deed: str
    reason: str


def hindrances(content: Content, state: State, seat: int, number: int, stack: Stack) -> list[Hindrance]:
    """Why the stack cannot move, land, lift off or claim where it is, and which of its cards do not work."""
    chart, rig = content.map, rig_of(content, stack.parts)
    found = [
        Hindrance("use a card", reason)
        for part in stack.parts
        if (reason := lack(content, part, stack.parts))
    ]
    if seat == state.turn.seat and state.turn.is_moving(number):
        return found
    strongest_first = sorted(rig.engines, key=lambda engine: -flight.acceleration(content, stack, engine))
    lit = [(engine.card, engine.afterburn) for engine in strongest_first]
    flights: dict[str, list[flight.Departure]]
    if stack.place in chart.site:
        flights = {"lift off": [LiftOff(number, *each) for each in lit]}
    else:
        flights = {"move": [StartMove(number, *each) for each in lit]}
        for site in chart.below[stack.place]:
            flights[f"land on {chart.name(site)}"] = [Land(number, site, *each) for each in lit]
    for deed, ways in flights.items():
        reasons = [flight.against_departure(content, state.turn, stack, way) for way in ways]
        found += _unless_allowed(deed, reasons, "It has no working thruster.")
    if (
        not any(each.deed == "move" for each in found)
        and stack.place in chart.space
        and (reason := _cannot_burn(content, stack))
    ):
        found.append(Hindrance("enter a burn", reason))
    best_first = sorted(rig.prospectors, key=lambda prospector: prospector.isru)
    for site in [stack.place] if stack.place in chart.site else chart.below[stack.place]:
        if site not in state.claims or state.claims[site].seat != seat:
            reasons = [
                sites.objection(content, state, seat, ClaimSite(site, each.card)) for each in best_first
            ]
            found += _unless_allowed(
                f"claim {chart.name(site)}", reasons, "It has no working robonaut or crew."
            )
    return found


def _unless_allowed(deed: str, reasons: list[str | None], with_no_means: str) -> list[Hindrance]:
    return [] if None in reasons else [Hindrance(deed, next(filter(None, reasons), with_no_means))]


def _cannot_burn(content: Content, stack: Stack) -> str | None:
    able = [
        each for each in rig_of(content, stack.parts).engines if flight.acceleration(content, stack, each)
    ]
    if not able:
        return "Its acceleration is 0. It is too heavy, or too far from the Sun."
    held = loads.steps_left(content, stack)
    return (
        None
        if any(each.lighting_steps + each.consumption <= held for each in able)
        else "It has too little fuel."
    )

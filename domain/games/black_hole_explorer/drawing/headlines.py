"""A player's long turn in short. What matters most comes first, since a small screen cuts off the end.

That is not the order of play, so each sentence names its own cause.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.contract.event import Notice
from domain.games.black_hole_explorer.components import Content
from domain.games.black_hole_explorer.events import flight, mission
from domain.games.black_hole_explorer.events.base import SeatEvent
from domain.pieces.words import counted, listed, who

_NOT_A_CARDS_DOING = (flight.DiceTaken, flight.DriftStarted, flight.TurnMissed, mission.ProbeLaunched)
HEADLINE_EVENTS = (
    *_NOT_A_CARDS_DOING,
    *(flight.ShipBuilt, flight.MoveRolled, flight.ShipMoved, flight.OrbitKept, flight.ShipDropped),
    *(flight.ShipClimbed, flight.CardDrawn, flight.HazardFaced, flight.EnergyChanged, flight.PartGained),
    *(flight.PartLost, flight.ShipStalled, flight.ShipBoosted, mission.ProbeResolved, mission.ResultEarned),
    *(mission.ResultLost, mission.ShipFellIn, mission.WormholeFound, mission.ShipLost, mission.ShipDocked),
    *(mission.NobelMissed, mission.NobelWon),
)
_FATE, _RESULTS, _CHANGES, _FLIGHT, _DETAILS = range(5)
_Deeds = Iterator[tuple[int, str]]
"""Each has its rank, and what follows the player's name."""


class _Step(NamedTuple):
    card: str | None
    """The name of the Event card that caused the events, if one did."""
    events: list[SeatEvent]

    def cause(self, preposition: str) -> str:
        return f" {preposition} {self.card}" if self.card else ""

    def has(self, kind: type[SeatEvent]) -> bool:
        return any(isinstance(each, kind) for each in self.events)


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> list[str]:
    events = [each for each in notices if isinstance(each, SeatEvent)]
    steps = _steps(content, events)
    deeds = []
    for step in steps:
        told = [*_mission(content, step), *_card_effects(step)]
        is_untold = step.card and not told and not step.has(flight.ShipStalled)
        deeds += [(_DETAILS, f"draws {step.card}")] if is_untold else told
    deeds += [*_missed_turn(steps), *_flight(events)]
    return [f"{who(events[0].seat)} {deed}." for _, deed in sorted(deeds, key=lambda each: each[0])]


def _steps(content: Content, events: list[SeatEvent]) -> list[_Step]:
    steps = [_Step(None, [])]
    for each in events:
        if isinstance(each, flight.CardDrawn):
            steps.append(_Step(content.event_cards[each.card].name, []))
        elif isinstance(each, _NOT_A_CARDS_DOING):
            steps.append(_Step(None, []))
        steps[-1].events.append(each)
    return steps


def _mission(content: Content, step: _Step) -> _Deeds:
    why_fallen = ""
    for each in step.events:
        match each:
            case flight.ShipBuilt():
                yield _CHANGES, each.sentence(content).removeprefix(f"{who(each.seat)} ").removesuffix(".")
            case mission.ResultEarned():
                yield _RESULTS, f"earns a result{step.cause('from') or ' with a probe'}"
            case mission.ResultLost():
                yield _RESULTS, f"loses a result{step.cause('to')}"
            case mission.ProbeResolved(succeeded=False):
                yield _RESULTS, "launches a probe that falls silent"
            case mission.ShipFellIn(cause=cause):
                why_fallen = {"no_energy": " with no energy", "card": step.cause("after")}.get(cause, "")
            case mission.ShipLost(results=results):
                aboard = f" and {counted(len(results), 'result')}" if results else ""
                yield _FATE, f"falls into the hole{why_fallen}, losing the ship{aboard}"
            case mission.WormholeFound():
                yield _FATE, "wins, by coming home through a wormhole"
            case mission.NobelWon(results=count):
                yield _FATE, f"wins the Nobel Prize with {counted(count, 'result')}"
            case mission.NobelMissed(results=count):
                yield _FATE, f"is out, having docked with {counted(count, 'result')} and won no prize"


def _card_effects(step: _Step) -> _Deeds:
    gains, losses = list[str](), list[str]()
    for each in step.events:
        match each:
            case flight.EnergyChanged(by=change):
                (gains if change > 0 else losses).append(f"{abs(change)} energy")
            case flight.PartGained(part=part):
                gains.append(flight.ONE_PART[part])
            case flight.PartLost(part=part):
                losses.append(flight.ONE_PART[part])
            case flight.ShipDropped(orbit=orbit, cause="card"):
                yield _CHANGES, f"is dragged down to orbit {orbit}{step.cause('by')}"
            case flight.ShipClimbed(orbit=orbit, cause="card"):
                yield _CHANGES, f"is lifted to orbit {orbit}{step.cause('by')}"
            case flight.ShipBoosted():
                yield _DETAILS, f"gets a boost{step.cause('from')}"
            case flight.HazardFaced(withstood=True):
                yield _DETAILS, f"withstands {step.card or 'a hazard'}"
    if losses:
        yield _CHANGES, f"loses {listed(losses)}{step.cause('to')}"
    if gains:
        yield _CHANGES, f"gains {listed(gains)}{step.cause('from')}"


def _missed_turn(steps: list[_Step]) -> _Deeds:
    """Only the last, which is either past or still to come."""
    why, deed = "", None
    for step in steps:
        if step.has(flight.TurnMissed):
            why, deed = "", f"has sat out a turn{why}"
        if step.has(flight.ShipStalled):
            why = step.cause("because of")
            deed = f"misses the next turn{why}"
    if deed:
        yield _CHANGES, deed


def _flight(events: list[SeatEvent]) -> _Deeds:
    """Only that of a ship that still flies."""
    squares, burned, orbit = 0, 0, None
    for each in events:
        match each:
            case mission.ShipLost() | mission.ShipDocked() | mission.WormholeFound():
                squares, burned, orbit = 0, 0, None
            case flight.DiceTaken():
                burned += each.energy_spent
            case flight.ShipMoved():
                squares += each.squares
            case flight.ShipDropped(cause="card") | flight.ShipClimbed(cause="card"):
                orbit = None
            case flight.ShipDropped(cause="no_energy"):
                orbit = f"sinks to orbit {each.orbit} for lack of energy"
            case flight.ShipDropped():
                orbit = f"is down in orbit {each.orbit}"
            case flight.ShipClimbed():
                orbit = f"is up in orbit {each.orbit}"
    if orbit:
        yield _FLIGHT, orbit + (f", after {counted(squares, 'square')}" if squares else "")
    elif squares:
        yield _FLIGHT, f"flies {counted(squares, 'square')}"
    if burned:
        yield _DETAILS, f"burns {burned} energy on dice"

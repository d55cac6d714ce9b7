"""A player's long turn in short. What matters most comes first, since a small screen cuts off the end.

That is not the order of play, so each sentence names its own cause.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.contract.event import Notice
from domain.games.black_hole_explorer.components import Content, GainResult
from domain.games.black_hole_explorer.events import flight, mission
from domain.games.black_hole_explorer.events.base import SeatEvent
from domain.pieces.words import counted, listed, who

_NOT_A_CARDS_DOING = (flight.ShipBuilt, flight.DiceTaken, flight.TurnMissed, mission.ProbeLaunched)
HEADLINE_EVENTS = (
    *_NOT_A_CARDS_DOING,
    *(flight.DriftStarted, flight.MoveRolled, flight.ShipMoved, flight.OrbitKept, flight.ShipDropped),
    *(flight.ShipClimbed, flight.CardDrawn, flight.HazardFaced, flight.EnergyChanged, flight.PartGained),
    *(flight.PartLost, flight.ShipStalled, flight.ShipBoosted, mission.ProbeResolved, mission.ResultEarned),
    *(mission.ResultLost, mission.ShipFellIn, mission.WormholeFound, mission.ShipLost, mission.ShipDocked),
    *(mission.NobelMissed, mission.NobelWon, mission.ProbeHeld, flight.CarriedOntoEventSquare),
)
"""Some, such as `MoveRolled`, are never told. Unlisted, they would add "And more." to each summary."""
_FATE, _RESULTS, _CHANGES, _FLIGHT, _DETAILS = range(5)
_Deeds = Iterator[tuple[int, str]]
"""Each has its rank, and what follows the player's name."""


class _Step(NamedTuple):
    card: str | None
    """The name of the Event card that caused the events, if one did."""
    events: list[SeatEvent]

    def cause(self, preposition: str) -> str:
        return f" {preposition} {self.card}" if self.card else ""

    def has(self, *kinds: type[SeatEvent]) -> bool:
        return any(isinstance(each, kinds) for each in self.events)


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> list[str]:
    events = [each for each in notices if isinstance(each, SeatEvent)]
    steps = _steps(content, events)
    wrecks = [number for number, step in enumerate(steps) if step.has(mission.ShipLost)]
    # Of a ship that was lost, only its end still matters.
    lasting = steps[wrecks[-1] + 1 :] if wrecks else steps
    deeds = [deed for step in steps for deed in _fate(step)]
    for step in lasting:
        told = [*_effects(content, step), *_gains_and_losses(step)]
        deeds += (
            told if told or step.has(flight.ShipStalled, mission.ShipFellIn) else _idle_card(content, step)
        )
    deeds += [*_launches(lasting), *_missed_turn(lasting), *_flight(events)]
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


def _fate(step: _Step) -> _Deeds:
    fall = "falls into the hole"
    for each in step.events:
        match each:
            case mission.ShipFellIn(cause="choice"):
                fall = "dives into the hole"
            case mission.ShipFellIn(cause="card"):
                fall += step.cause("after")
            case mission.ShipFellIn():
                fall += " with no energy" + (step.cause("after") if step.has(flight.EnergyChanged) else "")
            case mission.ShipLost(results=results):
                aboard = f" and {counted(len(results), 'result')}" if results else ""
                yield _FATE, f"{fall}, losing the ship{aboard}"
            case mission.WormholeFound():
                yield _FATE, "wins, by coming home through a wormhole"
            case mission.NobelWon(results=count):
                yield _FATE, f"wins the Nobel Prize with {counted(count, 'result')}"
            case mission.NobelMissed(results=count):
                yield _FATE, f"is out, having docked with {counted(count, 'result')} and won no prize"


def _idle_card(content: Content, step: _Step) -> _Deeds:
    """The step's card, if it has one. It has done nothing, or still waits for its roll or its result."""
    if step.events and isinstance(drawn := step.events[0], flight.CardDrawn):
        waits = drawn.needs_roll and not step.has(flight.HazardFaced)
        waits |= GainResult() in content.event_cards[drawn.card].effects
        yield _DETAILS, f"draws {step.card}" + ("" if waits else ", to no effect")


def _launches(steps: list[_Step]) -> _Deeds:
    """Counted by outcome, since the viewer's own `ProbeLaunched` is not among the events."""
    earned = silent = 0
    for step in steps:
        if any(isinstance(each, mission.ProbeResolved) and not each.succeeded for each in step.events):
            silent += 1
        elif step.has(mission.ResultEarned) and not step.card:
            earned += 1
        elif step.has(mission.ProbeLaunched, mission.ProbeResolved):
            yield _CHANGES, "sends off a probe"
    if earned:
        yield _RESULTS, f"earns {earned} results with probes" if earned > 1 else "earns a result with a probe"
    if silent:
        yield (
            _RESULTS,
            f"launches {f'{silent} probes that fall' if silent > 1 else 'a probe that falls'} silent",
        )


def _effects(content: Content, step: _Step) -> _Deeds:
    for each in step.events:
        match each:
            case flight.ShipBuilt():
                yield _CHANGES, each.sentence(content).removeprefix(f"{who(each.seat)} ").removesuffix(".")
            case mission.ResultEarned() if step.card:
                yield _RESULTS, f"earns a result{step.cause('from')}"
            case flight.ShipDropped(orbit=orbit, cause="card"):
                yield _CHANGES, f"is dragged down to orbit {orbit}{step.cause('by')}"
            case flight.ShipClimbed(orbit=orbit, cause="card"):
                yield _CHANGES, f"is lifted to orbit {orbit}{step.cause('by')}"
            case flight.ShipBoosted():
                yield _DETAILS, f"gets a boost{step.cause('from')}"
            case flight.HazardFaced(withstood=True):
                yield _DETAILS, f"withstands {step.card or 'a hazard'}"


def _gains_and_losses(step: _Step) -> _Deeds:
    gains, losses = list[str](), list[str]()
    for each in step.events:
        match each:
            case mission.ResultLost():
                losses.append("a result")
            case flight.EnergyChanged(by=change):
                (gains if change > 0 else losses).append(f"{abs(change)} energy")
            case flight.PartGained(part=part):
                gains.append(flight.ONE_PART[part])
            case flight.PartLost(part=part):
                losses.append(flight.ONE_PART[part])
    if losses:
        yield (
            _RESULTS if step.has(mission.ResultLost) else _CHANGES,
            f"loses {listed(losses)}{step.cause('to')}",
        )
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
    """How far the ship flew, and to which orbit. Nothing once it is lost or home."""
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
                orbit = f"drops to orbit {each.orbit}"
            case flight.ShipClimbed():
                orbit = f"climbs to orbit {each.orbit}"
    if orbit:
        yield _FLIGHT, orbit + (f", flying {counted(squares, 'square')}" if squares else "")
    elif squares:
        yield _FLIGHT, f"flies {counted(squares, 'square')}"
    if burned:
        yield _DETAILS, f"burns {burned} energy on dice"

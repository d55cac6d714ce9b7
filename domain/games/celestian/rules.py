"""Setting up, and all that follows from a move."""

from collections.abc import Iterable, Iterator

from domain.games.celestian import events
from domain.games.celestian.chart import Chart, in_hyperspace
from domain.games.celestian.content import System
from domain.games.celestian.events import Fact
from domain.games.celestian.moves import Move
from domain.games.celestian.state import State
from domain.pieces.standings import leaders
from domain.pieces.turn_order import next_turn

FLEET_SIZE = 12
HYPERSPACE_LIMIT = 4

FLIGHTS: dict[tuple[bool, bool], type[events.Flight]] = {
    (False, False): events.ShipMoved,
    (False, True): events.HyperspaceEntered,
    (True, True): events.ShipJumped,
    (True, False): events.HyperspaceLeft,
}
"""The kind of move, by whether it starts and ends in hyperspace."""


def set_up(chart: Chart, state: State, homes: list[System]) -> Iterator[Fact]:
    """CE1, CE21: a ship in each quadrant of the home system, and in each one next to those."""
    for seat, home in enumerate(homes):
        quadrants = {beside for quadrant in chart.systems[home.name] for beside in chart.beside[quadrant]}
        yield events.FleetDeployed(seat, home.name, tuple(sorted(quadrants)))
    yield from update_occupation(chart, state, chart.systems)
    yield events.TurnBegan(seat=0, round=1)


def take_turn(chart: Chart, state: State, seat: int, move: Move, round_limit: int) -> Iterator[Fact]:
    contenders = state.survivors()
    sacrifice = is_sacrifice(state, seat, move)
    yield from fly(state, seat, move)
    if sacrifice:
        yield collapse_hyperspace(state, seat)
    touched = [chart.system_at[place] for place in (move.origin, move.target) if place in chart.system_at]
    yield from update_occupation(chart, state, touched)
    yield from update_claim(chart, state, seat)
    for contender in contenders:  # CE26
        if contender not in state.ships.values():
            yield events.BaronEliminated(contender)
    match state.survivors():
        case []:
            yield end(events.AllFleetsLost, state, contenders)
        case [survivor]:
            yield end(events.LastFleetLeft, state, [survivor])
        case _:
            yield pass_turn(state, round_limit)


def fly(state: State, seat: int, move: Move) -> Iterator[Fact]:
    """CE4, CE23: a ship that is landed on is destroyed."""
    victim = state.ships.get(move.target)
    yield FLIGHTS[in_hyperspace(move.origin), in_hyperspace(move.target)](seat, move.origin, move.target)
    if victim is not None:
        yield events.ShipCaptured(seat, victim, move.target, in_hyperspace(move.origin))


def is_sacrifice(state: State, seat: int, move: Move) -> bool:
    """CE24: whether the move sends one ship too many into hyperspace."""
    enters = in_hyperspace(move.target) and not in_hyperspace(move.origin)
    return enters and len(state.hyperspace_fleet(seat)) >= HYPERSPACE_LIMIT


def collapse_hyperspace(state: State, seat: int) -> Fact:
    """CE7: every ship there dies, whoever owns it."""
    doomed = sorted(filter(in_hyperspace, state.ships))
    wrecks = tuple(events.Wreck(state.ships[square], square) for square in doomed)
    return events.HyperspaceCollapsed(seat, wrecks)


def occupier(chart: Chart, state: State, system: str) -> int | None:
    """CE8: the only baron with ships in the system's sector."""
    present = {state.ships[quadrant] for quadrant in chart.systems[system] if quadrant in state.ships}
    return present.pop() if len(present) == 1 else None


def update_occupation(chart: Chart, state: State, systems: Iterable[str]) -> Iterator[Fact]:
    for system in systems:
        before, after = state.occupiers.get(system), occupier(chart, state, system)
        if before is not None and before != after:
            yield events.SystemLost(before, system)
        if after is not None and after != before:
            yield events.SystemOccupied(after, system)


def update_claim(chart: Chart, state: State, mover: int) -> Iterator[Fact]:
    """CE9, CE25: ending your own turn with a majority makes a claim. Any move that costs you it breaks it."""
    if state.claimant is not None and len(state.systems(state.claimant)) < chart.majority:
        yield events.ClaimBroken(state.claimant, by=mover)
    if len(systems := state.systems(mover)) >= chart.majority:
        yield events.ThroneClaimed(mover, tuple(systems))


def pass_turn(state: State, round_limit: int) -> Fact:
    seat, next_round = next_turn(state.turn, state.round, state.survivors())
    if seat == state.claimant:  # CE25
        return end(events.ClaimUpheld, state, [seat])
    if next_round > round_limit:
        return end(events.RoundLimitReached, state, winners_at_the_limit(state))
    return events.TurnBegan(seat, next_round)


def winners_at_the_limit(state: State) -> tuple[int, ...]:
    """CE27: most systems, then most ships."""
    return leaders({seat: (len(state.systems(seat)), len(state.fleet(seat))) for seat in state.survivors()})


def end(ending: type[events.Ending], state: State, winners: Iterable[int]) -> Fact:
    seats = range(len(state.barons))
    systems = tuple(len(state.systems(seat)) for seat in seats)
    return ending(tuple(winners), systems, ships=tuple(len(state.fleet(seat)) for seat in seats))


def faults(chart: Chart, state: State) -> Iterator[str]:
    for place in state.ships:
        if place not in chart:
            yield f"A ship is off the board, on {place}."
    for seat, baron in enumerate(state.barons):
        fleet = state.fleet(seat)
        if len(fleet) + baron.ships_lost != FLEET_SIZE:
            yield f"Seat {seat} has {len(fleet)} ships and has lost {baron.ships_lost}."
        if len(state.hyperspace_fleet(seat)) > HYPERSPACE_LIMIT:
            yield f"Seat {seat} has too many ships in hyperspace."
        if baron.out == bool(fleet):
            yield f"Seat {seat} is {'out' if baron.out else 'in'} with {len(fleet)} ships."
    for system in chart.systems:
        if state.occupiers.get(system) != occupier(chart, state, system):
            yield f"The occupier of {system} is not the one that its ships show."
    if state.claimant is not None and len(state.systems(state.claimant)) < chart.majority:
        yield f"Seat {state.claimant} claims the throne without a majority."

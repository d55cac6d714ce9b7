"""Hazards and radiation (HF18, HF19, HF37)."""

from domain.contract.action import Action
from domain.games.high_frontier.actions import HireTigerTeam, RiskHazard
from domain.games.high_frontier.components.map import Risk, SpaceMap
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.events.flying import (
    DangerMet,
    HazardRisked,
    HazardSurvived,
    MoveEnded,
    RadiationRolled,
    StackWrecked,
    TigerTeamHired,
)
from domain.games.high_frontier.rules.rockets import capabilities_of
from domain.games.high_frontier.state import State, required

TIGER_TEAM_COST = 4
WRECKING_ROLL = 1
DIE_FACES = 6

HazardChoice = HireTigerTeam | RiskHazard


def risk_at(space_map: SpaceMap, place: str) -> Risk | None:
    if place in space_map.site:
        return "hazard" if space_map.site[place].hazard else None
    return space_map.space[place].risk


def harmful_faces(acceleration: int, hardness: int) -> int:
    """How many faces of a belt's die would cost a card of this hardness."""
    return max(0, DIE_FACES - acceleration - hardness)


def on_arrival(content: Content, state: State, number: int) -> Events:
    place = state.active.stacks[number].place
    if risk := risk_at(content.map, place):
        yield DangerMet(state.turn.seat, number, place, risk)


def actions(state: State) -> list[Action]:
    return [HireTigerTeam(), RiskHazard()] if state.active.water >= TIGER_TEAM_COST else [RiskHazard()]


def play(state: State, action: HazardChoice) -> Events:
    seat, number = state.turn.seat, required(state.turn.peril).stack
    if isinstance(action, HireTigerTeam):
        yield TigerTeamHired(seat, state.active.stacks[number].place, TIGER_TEAM_COST)
    else:
        yield HazardRisked(seat, number)


def hazard_rolled(state: State, die: int) -> Events:
    seat, number = state.turn.seat, required(state.turn.peril).stack
    stack = state.active.stacks[number]
    if die == WRECKING_ROLL:
        yield StackWrecked(seat, number, stack.place, die, stack.parts, stack.fuel)
    else:
        yield HazardSurvived(seat, number, stack.place, die)


def radiation_rolled(content: Content, state: State, die: int) -> Events:
    seat, move = state.turn.seat, required(state.turn.move)
    stack = state.active.stacks[move.stack]
    level = max(0, die - move.acceleration)
    lost = tuple(part for part in stack.parts if content.side(part).hardness < level)
    yield RadiationRolled(seat, move.stack, stack.place, die, level, lost)
    if capabilities_of(content, stack.parts).engine(move.thruster, move.afterburn) is None:
        yield MoveEnded(seat, move.stack, stack.place, move.burns)

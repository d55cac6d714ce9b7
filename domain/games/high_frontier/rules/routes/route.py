"""A route, as the planner returns it."""

from fractions import Fraction

from msgspec import Struct

from domain.contract.action import Action
from domain.games.high_frontier.components.map import Risk


class Danger(Struct, frozen=True):
    place: str
    risk: Risk
    faces: int
    """How many faces of the die do harm."""


class Stage(Struct, frozen=True):
    """One move, landing, lift-off or hop. Turn 1 is the stack's present turn, or else its next."""

    turn: int
    path: tuple[str, ...]
    actions: tuple[Action, ...]
    steps: int
    shed: int
    """How many of the steps are jettisoned first."""
    dangers: tuple[Danger, ...]


class Route(Struct, frozen=True):
    stages: tuple[Stage, ...]
    fuel_left: Fraction

    @property
    def turns(self) -> int:
        return self.stages[-1].turn

    @property
    def steps(self) -> int:
        return sum(stage.steps for stage in self.stages)

    @property
    def dangers(self) -> list[Danger]:
        return [danger for stage in self.stages for danger in stage.dangers]

    @property
    def this_turn(self) -> list[Action]:
        return [action for stage in self.stages if stage.turn == 1 for action in stage.actions]

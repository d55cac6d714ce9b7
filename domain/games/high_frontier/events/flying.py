"""Moves, landings, and the dangers on the way."""

from fractions import Fraction

from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.components.map import Risk
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.base import Public, replace_crew, return_to_hand
from domain.games.high_frontier.state import (
    STACK_NAMES,
    MoveUnderWay,
    Peril,
    Stack,
    State,
    Wreck,
    required,
    round_up,
)
from domain.games.high_frontier.wording.phrases import part_names, stack_of, tanks_text
from domain.pieces.words import counted, who


def _mark_moved(state: State, stack: Stack) -> None:
    state.turn.cards_moved += [part.card for part in stack.parts]
    state.turn.earth_action_open = False
    stack.tanks_moved = round_up(stack.fuel)


def _spending(steps: int) -> str:
    return f", spending {counted(steps, 'fuel step')}" if steps else ""


class MoveBegan(Public, frozen=True):
    seat: int
    stack: int
    place: str
    thruster: Part
    afterburn: bool
    wet_mass: int
    acceleration: int
    steps: int
    fuel_left: Fraction

    def apply(self, state: State) -> None:
        stack = state.players[self.seat].stacks[self.stack]
        stack.drain_to(self.fuel_left)
        _mark_moved(state, stack)
        state.turn.move = MoveUnderWay(
            self.stack,
            self.thruster.card,
            self.afterburn,
            self.wet_mass,
            self.acceleration,
            [self.place],
            steps=self.steps,
        )

    def sentence(self, content: Content) -> str:
        side = content.side(self.thruster)
        rate = required(side.thruster).consumption
        cost = f"{rate} fuel {'steps' if rate > 1 else 'step'} a burn" if rate else "its burns take no fuel"
        lit = f", and {counted(self.steps, 'step')} for the afterburner" if self.afterburn else ""
        return f"{stack_of(self.seat, self.stack)} sets out on {side.name}: {cost}{lit}."


class SpaceEntered(Public, frozen=True):
    seat: int
    stack: int
    space: str
    turned: bool
    burns: int
    steps: int
    fuel_left: Fraction

    def apply(self, state: State) -> None:
        stack, move = state.players[self.seat].stacks[self.stack], required(state.turn.move)
        stack.place = self.space
        if self.steps:
            stack.drain_to(self.fuel_left)
        move.path.append(self.space)
        move.burns += self.burns
        move.steps += self.steps

    def sentence(self, content: Content) -> str:
        verb = "turns and enters" if self.turned else "enters"
        return (
            f"{stack_of(self.seat, self.stack)} {verb} {content.map.name(self.space)}{_spending(self.steps)}."
        )


class MoveEnded(Public, frozen=True):
    seat: int
    stack: int
    place: str
    burns: int

    def apply(self, state: State) -> None:
        state.turn.move = None

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} flies {STACK_NAMES[self.stack]} to {content.map.name(self.place)}."


class SurfaceFlight(Public, frozen=True):
    """What a landing, a lift-off and a hop have in common."""

    seat: int
    stack: int
    origin: str
    place: str
    thruster: Part
    afterburn: bool
    steps: int
    fuel_left: Fraction

    def apply(self, state: State) -> None:
        stack = state.players[self.seat].stacks[self.stack]
        stack.place = self.place
        stack.drain_to(self.fuel_left)
        stack.tanks_landed = round_up(stack.fuel)
        state.turn.cards_landed += [part.card for part in stack.parts]
        state.turn.earth_action_open = False

    def _told(self, content: Content, verb: str, place: str, stage: str) -> str:
        """It may be one stage of a longer flight, so its fuel must not read as the whole."""
        left = tanks_text(self.fuel_left) if self.fuel_left else "none"
        cost = f" The {stage} itself takes {counted(self.steps, 'fuel step')}, leaving {left}."
        return (
            f"{stack_of(self.seat, self.stack)} {verb} {content.map.name(place)}.{cost if self.steps else ''}"
        )


class StackLanded(SurfaceFlight, frozen=True):
    def sentence(self, content: Content) -> str:
        verb = f"spends {counted(self.steps, 'fuel step')} to land" if self.steps else "lands"
        return f"{who(self.seat)} {verb} on {content.map.name(self.place)}."


class StackLiftedOff(SurfaceFlight, frozen=True):
    def sentence(self, content: Content) -> str:
        return self._told(content, "lifts off from", self.origin, "lift-off")


class StackHopped(SurfaceFlight, frozen=True):
    def sentence(self, content: Content) -> str:
        return self._told(content, "hops across to", self.place, "hop")


class GroundCrossed(Public, frozen=True):
    seat: int
    stack: int
    origin: str
    place: str
    thruster: Part | None
    afterburn: bool
    steps: int
    fuel_left: Fraction

    def apply(self, state: State) -> None:
        stack = state.players[self.seat].stacks[self.stack]
        stack.place = self.place
        stack.drain_to(self.fuel_left)
        _mark_moved(state, stack)

    def sentence(self, content: Content) -> str:
        verb, where = "flies overland" if self.thruster else "drives", content.map.name(self.place)
        return f"{stack_of(self.seat, self.stack)} {verb} to {where}{_spending(self.steps)}."


class DangerMet(Public, frozen=True):
    seat: int
    stack: int
    place: str
    risk: Risk
    lift_off: int | None = None
    """The acceleration of the lift-off, if the stack came by one."""

    def apply(self, state: State) -> None:
        state.turn.peril = Peril(
            self.stack, "tiger team" if self.risk == "hazard" else "radiation roll", self.lift_off
        )

    def sentence(self, content: Content) -> str:
        danger = "a hazard" if self.risk == "hazard" else "radiation"
        return f"{stack_of(self.seat, self.stack)} faces {danger} at {content.map.name(self.place)}."


class TigerTeamHired(Public, frozen=True):
    seat: int
    place: str
    cost: int

    def apply(self, state: State) -> None:
        state.players[self.seat].water -= self.cost
        state.turn.peril = None

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.place)
        return f"{who(self.seat)} pays a tiger team {self.cost} WT, and the hazard at {where} passes."


class HazardRisked(Public, frozen=True):
    seat: int
    stack: int

    def apply(self, state: State) -> None:
        state.turn.peril = Peril(self.stack, "hazard roll")

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} takes the risk."


class HazardSurvived(Public, frozen=True):
    seat: int
    stack: int
    place: str
    die: int

    def apply(self, state: State) -> None:
        state.turn.peril = None

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.place)
        return f"The hazard roll at {where} is {self.die}: {stack_of(self.seat, self.stack)} comes through."


class StackWrecked(Public, frozen=True):
    seat: int
    stack: int
    place: str
    die: int
    parts: tuple[Part, ...]
    fuel_lost: Fraction

    def apply(self, state: State) -> None:
        return_to_hand(state, self.seat, self.stack, self.parts)
        del state.players[self.seat].stacks[self.stack]
        state.turn.peril = state.turn.move = None
        state.turn.wrecks.append(Wreck(self.stack, self.place))

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.place)
        return f"{who(self.seat)} wrecks {STACK_NAMES[self.stack]} at {where} on a {self.die}."


class CrewLost(Public, frozen=True):
    seat: int
    crew: str
    replacement: str

    def apply(self, state: State) -> None:
        replace_crew(state, self.seat, self.crew, self.replacement)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} loses the {content.white[self.crew].name}."


class RadiationRolled(Public, frozen=True):
    seat: int
    stack: int
    place: str
    die: int
    level: int
    lost: tuple[Part, ...]

    def apply(self, state: State) -> None:
        return_to_hand(state, self.seat, self.stack, self.lost)
        state.turn.peril = None

    def sentence(self, content: Content) -> str:
        harm = f"loses {part_names(content, self.lost)}" if self.lost else "is unharmed"
        return (
            f"The radiation roll at {content.map.name(self.place)} is {self.die}, level {self.level}: "
            f"{stack_of(self.seat, self.stack)} {harm}."
        )

"""The route planner: the cheapest or the fastest way for one stack to reach a place, exactly.

Space moves use the chosen thruster. Landings may use any thruster in the stack. The stack neither
takes on nor sheds anything on the way, so its mass follows from the fuel steps spent so far.
"""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import Literal, NamedTuple

from msgspec import Struct

from domain.action import Action
from domain.games.high_frontier.actions import EndMove, Enter, GroundMove, StartMove
from domain.games.high_frontier.chart import Risk
from domain.games.high_frontier.components import Content
from domain.games.high_frontier.fuel import fuel_after, move_steps, steps_in, whole
from domain.games.high_frontier.rig import Engine, rig_of
from domain.games.high_frontier.routes.legs import Leg, fewest_burns_to, legs_from
from domain.games.high_frontier.rules import dangers, flight
from domain.games.high_frontier.state import Move, Stack, Turn, due

Aim = Literal["cheapest", "fastest"]

OUT_OF_REACH = 1000
"""More fuel steps than any stack holds."""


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


class _Position(NamedTuple):
    place: str
    spent: int
    has_moved: bool
    has_landed: bool
    mid_move: bool = False


class _Burn(NamedTuple):
    """A leg on an engine. With no engine it is the rest of a move that is under way."""

    leg: Leg
    engine: Engine | None
    acceleration: int


class _Surface(NamedTuple):
    """A landing, lift-off, hop or ground move. With no engine it is by buggy."""

    action: flight.SurfaceChoice
    engine: Engine | None
    size: int
    steps: int
    end: str
    hazard: bool


_Way = _Burn | flight.SurfaceChoice
_Option = tuple[_Position, int, _Way]
"""Where a way leads, and how many dangers lie on it."""
_Trail = tuple[int, _Position, _Way, _Position, "_Trail"] | None
"""The latest (turn, from, way, to), and the trail before it."""


class Planner:
    def __init__(
        self,
        content: Content,
        number: int,
        stack: Stack,
        thruster: str | None,
        turn: Turn | None = None,
        shun_dangers: bool = False,
    ) -> None:
        """`turn` is the turn in play, if it is that of the stack's owner."""
        self.chart, self.number, self.fuel, self.shun_dangers = content.map, number, stack.fuel, shun_dangers
        self.rig = rig_of(content, stack.parts)
        self.engines = [engine for engine in self.rig.engines if engine.card == thruster]
        self.steps = steps_in(self.rig.dry_mass, stack.fuel)
        self.masses = [self.rig.dry_mass + whole(self._fuel_left(spent)) for spent in range(self.steps + 1)]
        self.move: Move | None = turn.move if turn and turn.is_moving(number) else None
        moved, landed = (turn.has_moved(stack), turn.has_landed(stack)) if turn else (False, False)
        self._surfaces: dict[str, list[_Surface]] = {}
        self.start = _Position(stack.place, 0, moved, landed, self.move is not None)

    def reach(self) -> dict[str, int]:
        """The places that the stack can get to this turn, each with the fewest fuel steps."""
        seen, unexplored = {self.start}, [self.start]
        while unexplored:
            for position, _, _ in self._options(unexplored.pop()):
                if position not in seen:
                    seen.add(position)
                    unexplored.append(position)
        dearest_first = sorted(seen, key=lambda position: -position.spent)
        return {each.place: each.spent for each in dearest_first if each.place != self.start.place}

    def route(self, goal: str, aim: Aim) -> Route | None:
        """Fewest fuel steps and then turns, or the other way round. Of equals, the safest."""
        if goal == self.start.place or (needs := self._least_steps_to(goal)) is None:
            return None
        return self._search(goal, needs, fuel_first=aim == "cheapest")

    def can_ever_land(self, site: str) -> bool:
        """Whether some thruster beats the site's size with the tanks dry, or a buggy might drive there."""
        return self._least_landing_steps(site) is not None

    def _fuel_left(self, spent: int) -> Fraction:
        return fuel_after(self.rig.dry_mass, self.fuel, spent) if spent else self.fuel

    def _least_landing_steps(self, goal: str) -> int | None:
        site = self.chart.site.get(goal)
        if site is None or (self.rig.has_buggy and self.chart.overland[goal]):
            return 0
        sunlight = max(self.chart.sunlight[place] for place in (goal, *self.chart.overland[goal]))
        able = [
            each for each in self.rig.engines if each.acceleration(self.rig.dry_mass, sunlight) > site.size
        ]
        return min((engine.surface_steps([site.size]) for engine in able), default=None)

    def _least_steps_to(self, goal: str) -> dict[str, int] | None:
        """A lower bound from each place, which steers the search and cuts off what cannot get there."""
        landing = self._least_landing_steps(goal)
        if landing is None:
            return None
        engines = self.engines + [
            each for each in self.rig.engines if self.move and each.card == self.move.thruster
        ]
        thrift = min((engine.consumption for engine in engines), default=Fraction(OUT_OF_REACH))
        burns = fewest_burns_to(self.chart, goal)
        return {place: move_steps(least, thrift) + landing for place, least in burns.items()} | {goal: 0}

    def _search(self, goal: str, needs: dict[str, int], fuel_first: bool) -> Route | None:
        """A* over positions. One that has spent more is kept too, since a lighter stack can do more."""
        order = count()
        frontier: list[tuple[int, int, int, int, int, _Position, _Trail]] = [
            (0, 0, 0, 0, 1, self.start, None)
        ]
        best: dict[_Position, tuple[int, int]] = {self.start: (1, 0)}
        while frontier:
            _, _, risks, _, turn, position, trail = heapq.heappop(frontier)
            if best[position] < (turn, risks):
                continue
            if position.place == goal:
                return self._retrace(trail, position)
            onward: list[tuple[_Position, int, int, _Trail]] = [
                (to, turn, risks + more, (turn, position, way, to, trail))
                for to, more, way in self._options(position)
                if to.spent + needs.get(to.place, OUT_OF_REACH) <= self.steps
            ]
            if not position.mid_move and position.place in needs:
                onward.append(
                    (_Position(position.place, position.spent, False, False), turn + 1, risks, trail)
                )
            for to, when, met, longer in onward:
                if to not in best or (when, met) < best[to]:
                    best[to] = (when, met)
                    steps = to.spent + needs[to.place]
                    first, second = (steps, when) if fuel_first else (when, steps)
                    heapq.heappush(frontier, (first, second, met, next(order), when, to, longer))
        return None

    def _options(self, position: _Position) -> Iterator[_Option]:
        if position.mid_move:
            yield from self._rest_of_move(position)
            return
        if not position.has_moved and position.place in self.chart.space:
            for engine in self.engines:
                yield from self._space_moves(position, engine)
        if not (position.has_moved and position.has_landed):
            yield from self._surface_moves(position)

    def _risks(self, leg: Leg, acceleration: int) -> int:
        return leg.hazards + (leg.belts if dangers.harmful_faces(acceleration, self.rig.hardness) else 0)

    def _space_moves(self, position: _Position, engine: Engine) -> Iterator[_Option]:
        place, spent, _, landed, _ = position
        acceleration = engine.acceleration(self.masses[spent], self.chart.sunlight[place])
        spent += engine.lighting_steps
        totals = [spent + move_steps(burns, engine.consumption) for burns in range(acceleration + 1)]
        most_burns = sum(total <= self.steps for total in totals) - 1
        if most_burns < 0:
            return
        # Standing still counts too: lighting the afterburner sheds mass.
        for leg in (Leg(0, 0, 0, (place,)), *legs_from(self.chart, (place,), most_burns)):
            risks = self._risks(leg, acceleration) if leg.hazards or leg.belts else 0
            if not (risks and self.shun_dangers):
                to = _Position(leg.path[-1], totals[leg.burns], True, landed)
                yield to, risks, _Burn(leg, engine, acceleration)

    def _rest_of_move(self, position: _Position) -> Iterator[_Option]:
        move = due(self.move)
        yield (
            position._replace(mid_move=False),
            0,
            _Burn(Leg(0, 0, 0, (position.place,)), None, move.acceleration),
        )
        engine = self.rig.engine(move.thruster, move.afterburn)
        if engine is None:
            return
        for leg in legs_from(self.chart, tuple(move.path), move.acceleration - move.burns):
            spent = (
                move_steps(move.burns + leg.burns, engine.consumption) + engine.lighting_steps - move.steps
            )
            risks = self._risks(leg, move.acceleration)
            if spent <= self.steps and not (risks and self.shun_dangers):
                to = _Position(leg.end, spent, True, position.has_landed)
                yield to, risks, _Burn(leg, None, move.acceleration)

    def _surface_moves(self, position: _Position) -> Iterator[_Option]:
        place, spent, moved, landed, _ = position
        for way, engine, size, steps, end, hazard in self._surface_ways(place):
            overland = isinstance(way, GroundMove)
            if (
                (moved if overland else landed)
                or spent + steps > self.steps
                or (hazard and self.shun_dangers)
            ):
                continue
            if engine is None or engine.acceleration(self.masses[spent], self.chart.sunlight[place]) > size:
                yield _Position(end, spent + steps, moved or overland, landed or not overland), hazard, way

    def _surface_ways(self, place: str) -> list[_Surface]:
        if place not in self._surfaces:
            self._surfaces[place] = list(self._list_surface_ways(place))
        return self._surfaces[place]

    def _list_surface_ways(self, place: str) -> Iterator[_Surface]:
        chart = self.chart
        if self.rig.has_buggy:
            for site in chart.overland.get(place, ()):
                yield _Surface(GroundMove(self.number, site), None, 0, 0, site, chart.site[site].hazard)
        for engine in self.rig.engines:
            for way in flight.surface_ways(chart, self.number, place, engine):
                wells, end = flight.gravity_wells(chart, place, way), flight.destination(chart, place, way)
                hazard = end in chart.site and chart.site[end].hazard
                yield _Surface(way, engine, max(wells), engine.surface_steps(wells), end, hazard)

    def _retrace(self, trail: _Trail, end: _Position) -> Route:
        stages: list[Stage] = []
        while trail:
            turn, start, way, to, trail = trail
            stages.insert(0, self._stage(turn, start, way, to))
        return Route(tuple(stages), self._fuel_left(end.spent))

    def _stage(self, turn: int, start: _Position, way: _Way, to: _Position) -> Stage:
        actions: tuple[Action, ...]
        if isinstance(way, _Burn):
            leg, engine, acceleration = way
            opening = [StartMove(self.number, engine.card, engine.afterburn)] if engine else []
            path, actions = leg.path, (*opening, *map(Enter, leg.path[1:]), EndMove())
            entered, belt_faces = path[1:], dangers.harmful_faces(acceleration, self.rig.hardness)
        else:
            path, actions = (start.place, to.place), (way,)
            entered, belt_faces = tuple(place for place in path[1:] if place in self.chart.site), 0
        met = (
            Danger(place, risk, 1 if risk == "hazard" else belt_faces)
            for place in entered
            if (risk := dangers.risk_at(self.chart, place))
        )
        return Stage(turn, path, actions, to.spent - start.spent, tuple(each for each in met if each.faces))

"""The route planner: the cheapest or the fastest way for one stack to reach a place, exactly.

Space moves use the chosen thruster, and landings any in the stack. Nothing is taken on along the way.
Fuel is jettisoned where a lighter mass class pays for it. So a stack that has spent less can do all that
one that has spent more can, which keeps the search small.
"""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import chain, count, product
from typing import Literal

from domain.contract.action import Action
from domain.games.high_frontier.actions import EndMove, Enter, GroundMove, Lighten, StartMove
from domain.games.high_frontier.components import Content
from domain.games.high_frontier.fuel import fuel_after, move_steps, steps_in, steps_to_shed, whole
from domain.games.high_frontier.rig import rig_of
from domain.games.high_frontier.routes.labels import Burn, Fronts, Label, Load
from domain.games.high_frontier.routes.legs import Leg, cheapest_legs, fewest_burns_to
from domain.games.high_frontier.routes.route import Danger, Route, Stage
from domain.games.high_frontier.rules import dangers, flight
from domain.games.high_frontier.state import Move, Stack, Turn

Aim = Literal["cheapest", "fastest"]

OUT_OF_REACH = 1000
"""More fuel steps than any stack holds."""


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
        sunlight = max(self.chart.sunlight.values())
        self.most_burns = max(
            (each.acceleration(self.rig.dry_mass, sunlight) for each in self.engines), default=0
        )
        self.steps = steps_in(self.rig.dry_mass, stack.fuel)
        self.move = turn.move if turn and turn.is_moving(number) else None
        moved, landed = (turn.has_moved(stack), turn.has_landed(stack)) if turn else (False, False)
        self.start = Label(stack.place, 1, 0, 0, moved, landed)
        self._loads, self._settings = cache(self._list_loads), cache(self._list_settings)
        self._surface_ways = cache(lambda place, spent: list(self._list_surface_ways(place, spent)))

    def reach(self) -> dict[str, int]:
        """The places that the stack can get to this turn, each with the fewest fuel steps."""
        fronts, unexplored, steps = Fronts(), [self.start], dict[str, int]()
        while unexplored:
            for label in filter(fronts.admits, self._onward(unexplored.pop())):
                steps[label.place] = min(label.spent, steps.get(label.place, OUT_OF_REACH))
                unexplored.append(label)
        steps.pop(self.start.place, None)
        return steps

    def route(self, goal: str, aim: Aim) -> Route | None:
        """By A*: fewest fuel steps and then turns, or the other way round. Dangers break ties."""
        if goal == self.start.place:
            return None
        needs, least_in_all = self._least_steps_to(goal), self._least_to_land(goal, with_jettison=True)
        waits = self._least_waits_for(goal)
        order, fronts = count(), Fronts()
        frontier = [(0, 0, 0, 0, 0, self.start)]
        while frontier:
            label = heapq.heappop(frontier)[-1]
            if label.place == goal:
                return self._retrace(label)
            if fronts.has_beaten(label):
                continue
            for after in filter(fronts.admits, chain(self._onward(label), self._waiting(label))):
                to_go = needs.get(after.place, OUT_OF_REACH)
                steps = max(after.spent + to_go, least_in_all)
                if steps <= self.steps:
                    turns = after.turn + waits[after.place][after.has_moved]
                    first, second = (steps, turns) if aim == "cheapest" else (turns, steps)
                    heapq.heappush(frontier, (first, second, after.risks, to_go, next(order), after))
        return None

    def can_ever_land(self, site: str) -> bool:
        """Whether some thruster beats the site's size with the tanks dry, or a buggy might drive there."""
        return self._least_to_land(site, with_jettison=False) < OUT_OF_REACH

    def _least_to_land(self, goal: str, with_jettison: bool) -> int:
        """The steps of the landing and, if asked, those that must be gone before it is light enough."""
        site = self.chart.site.get(goal)
        if site is None or (self.rig.has_buggy and self.chart.overland[goal]):
            return 0
        sunlight = max(self.chart.sunlight[place] for place in (goal, *self.chart.overland[goal]))
        loads = self._loads(0) if with_jettison else [Load(0, self.rig.dry_mass, None)]
        costs = [
            load.spent + engine.surface_steps([site.size])
            for engine in self.rig.engines
            for load in loads
            if engine.acceleration(load.wet_mass, sunlight) > site.size
        ]
        return min(costs, default=OUT_OF_REACH)

    def _least_waits_for(self, goal: str) -> dict[str, tuple[int, int]]:
        """A lower bound on the further turns from each place, before this turn's move and after it."""
        best = max(1, self.most_burns)
        moves = {place: -(-burns // best) for place, burns in fewest_burns_to(self.chart, goal).items()}
        return {place: (max(0, needed - 1), needed) for place, needed in moves.items()}

    def _least_steps_to(self, goal: str) -> dict[str, int]:
        """A lower bound from each place, which steers the search and cuts off what cannot get there."""
        thrift = min((engine.consumption for engine in self.engines), default=Fraction(OUT_OF_REACH))
        landing, burns = self._least_to_land(goal, with_jettison=False), fewest_burns_to(self.chart, goal)
        return {place: move_steps(least, thrift) + landing for place, least in burns.items()} | {goal: 0}

    def _is_mid_move(self, label: Label) -> bool:
        return self.move is not None and label is self.start

    def _waiting(self, label: Label) -> Iterator[Label]:
        if not self._is_mid_move(label):
            yield Label(label.place, label.turn + 1, label.spent, label.risks, False, False, label)

    def _onward(self, label: Label) -> Iterator[Label]:
        """Everything that one more action in the same turn could lead to."""
        if self.move and self._is_mid_move(label):
            yield from self._rest_of_move(label, self.move)
        elif label.place in self.chart.space and not label.has_moved:
            yield from self._space_moves(label)
        if not self._is_mid_move(label) and not (label.has_moved and label.has_landed):
            yield from self._surface_moves(label)

    def _fuel_left(self, spent: int) -> Fraction:
        return fuel_after(self.rig.dry_mass, self.fuel, spent)

    def _list_loads(self, spent: int) -> list[Load]:
        """As it is, then each lighter mass class."""
        dry, fuel = self.rig.dry_mass, self._fuel_left(spent)
        return [Load(spent, dry + whole(fuel), None)] + [
            Load(spent + steps, dry + whole(self._fuel_left(spent + steps)), Lighten(self.number, mass))
            for mass, steps in steps_to_shed(dry, fuel).items()
        ]

    def _legs(self, so_far: tuple[str, ...], acceleration: int) -> tuple[tuple[Leg, ...], bool]:
        """The moves to consider, and whether belts could do harm."""
        fragile = dangers.harmful_faces(acceleration, self.rig.hardness) > 0
        most_burns, shun = max(acceleration, self.most_burns), self.shun_dangers
        return cheapest_legs(self.chart, so_far, most_burns, shun, shun and fragile), fragile

    def _list_settings(self, spent: int, sunlight: int) -> list[tuple[Load, Burn, dict[int, int]]]:
        """Each way to start a move, with the steps spent by its end, by its count of burns.

        The afterburner, or a lighter load, is kept only for the moves that it makes cheaper or safer.
        """
        settings, cheapest = [], dict[tuple[int, bool], int]()
        for load, engine in product(self._loads(spent), self.engines):
            acceleration, totals = engine.acceleration(load.wet_mass, sunlight), {}
            fragile = dangers.harmful_faces(acceleration, self.rig.hardness) > 0
            for burns in range(acceleration + 1):
                total = load.spent + engine.lighting_steps + move_steps(burns, engine.consumption)
                if total < cheapest.get((burns, fragile), self.steps + 1):
                    cheapest[burns, fragile] = totals[burns] = total
            if totals:
                settings.append((load, Burn(engine, acceleration), totals))
        return settings

    def _space_moves(self, label: Label) -> list[Label]:
        turn, landed, moves = label.turn, label.has_landed, []
        for load, way, totals in self._settings(label.spent, self.chart.sunlight[label.place]):
            legs, fragile = self._legs((label.place,), way.acceleration)
            for leg in legs:
                if leg.burns in totals:
                    risks, spent = label.risks + leg.hazards + leg.belts * fragile, totals[leg.burns]
                    moves.append(Label(leg.path[-1], turn, spent, risks, True, landed, label, load, way, leg))
        return moves

    def _rest_of_move(self, label: Label, move: Move) -> Iterator[Label]:
        way, engine = Burn(None, move.acceleration), self.rig.engine(move.thruster, move.afterburn)
        yield Label(
            label.place, 1, 0, 0, True, label.has_landed, label, None, way, Leg(0, 0, 0, (label.place,))
        )
        if engine is None:
            return
        legs, fragile = self._legs(tuple(move.path), move.acceleration)
        for leg in legs:
            burns, risks = move.burns + leg.burns, leg.hazards + leg.belts * fragile
            spent = engine.lighting_steps + move_steps(burns, engine.consumption) - move.steps
            if burns <= move.acceleration and spent <= self.steps:
                yield Label(leg.end, 1, spent, risks, True, label.has_landed, label, None, way, leg)

    def _surface_moves(self, label: Label) -> Iterator[Label]:
        for way, load, spent in self._surface_ways(label.place, label.spent):
            end, overland = flight.destination(self.chart, label.place, way), isinstance(way, GroundMove)
            hazard = end in self.chart.site and self.chart.site[end].hazard
            used_up = label.has_moved if overland else label.has_landed
            if not (used_up or spent > self.steps or (hazard and self.shun_dangers)):
                moved, landed = label.has_moved or overland, label.has_landed or not overland
                yield Label(end, label.turn, spent, label.risks + hazard, moved, landed, label, load, way)

    def _list_surface_ways(
        self, place: str, spent: int
    ) -> Iterator[tuple[flight.SurfaceChoice, Load | None, int]]:
        """Each with the heaviest load that has the acceleration for it, and the steps spent by its end."""
        chart = self.chart
        if self.rig.has_buggy:
            yield from (
                (GroundMove(self.number, site), None, spent) for site in chart.overland.get(place, ())
            )
        for engine in self.rig.engines:
            for way in flight.surface_ways(chart, self.number, place, engine):
                wells = flight.gravity_wells(chart, place, way)
                for load in self._loads(spent):
                    if engine.acceleration(load.wet_mass, chart.sunlight[place]) > max(wells):
                        yield way, load, load.spent + engine.surface_steps(wells)
                        break

    def _retrace(self, end: Label) -> Route:
        stages, label = list[Stage](), end
        while label.before:
            if label.way:
                stages.insert(0, self._stage(label.before, label.way, label))
            label = label.before
        return Route(tuple(stages), self._fuel_left(end.spent))

    def _stage(self, start: Label, way: Burn | flight.SurfaceChoice, end: Label) -> Stage:
        actions: list[Action] = [end.load.lighten] if end.load and end.load.lighten else []
        path = end.leg.path if end.leg else (start.place, end.place)
        if isinstance(way, Burn):
            actions += [StartMove(self.number, way.engine.card, way.engine.afterburn)] if way.engine else []
            actions += [*map(Enter, path[1:]), EndMove()]
            entered, belt_faces = path[1:], dangers.harmful_faces(way.acceleration, self.rig.hardness)
        else:
            actions.append(way)
            entered, belt_faces = path[1:] if end.place in self.chart.site else (), 0
        met = [
            Danger(place, risk, 1 if risk == "hazard" else belt_faces)
            for place in entered
            if (risk := dangers.risk_at(self.chart, place)) and (risk == "hazard" or belt_faces)
        ]
        shed = end.load.spent - start.spent if end.load else 0
        return Stage(end.turn, path, tuple(actions), end.spent - start.spent, shed, tuple(met))

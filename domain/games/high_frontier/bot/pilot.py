"""What the bot wants of its stacks. Wishes come best first, and the first legal one is played."""

from collections.abc import Iterator

from domain.contract.action import Action
from domain.games.high_frontier.actions import (
    BuildFactory,
    BuildProject,
    ClaimSite,
    Decommission,
    EndMove,
    Enter,
    GroundMove,
    Hop,
    Jettison,
    Land,
    LiftOff,
    Produce,
    Refuel,
    RefuelAtFactory,
    RemoveStack,
    StartMove,
)
from domain.games.high_frontier.bot.kits import Kit, best_kit
from domain.games.high_frontier.bot.missions import Frontier, Mission, Supply, best_mission
from domain.games.high_frontier.components import Content, Part
from domain.games.high_frontier.fuel import whole
from domain.games.high_frontier.rig import Engine, rig_of
from domain.games.high_frontier.rules import loads, tokens
from domain.games.high_frontier.state import Stack, State, due

Wishes = Iterator[Action]


class Pilot:
    def __init__(self, content: Content, state: State) -> None:
        self.content, self.chart, self.state = content, content.map, state
        self.player, self.turn = state.active, state.turn
        self.frontier = Frontier.of(state, state.turn.seat)
        self.factories = state.factories_of(state.turn.seat)

    def mission_of(self, stack: Stack, supply: Supply) -> Mission | None:
        steps, mass = loads.steps_left(self.content, stack), loads.wet_mass(self.content, stack)
        return best_mission(self.content, stack.parts, stack.place, steps, mass, supply, self.frontier)

    def mission_for(self, kit: Kit, place: str, supply: Supply) -> Mission | None:
        """For a rocket that is yet to be put together, with dry tanks."""
        mass = rig_of(self.content, kit.parts).dry_mass
        return (
            None if kit.gaps else best_mission(self.content, kit.parts, place, 0, mass, supply, self.frontier)
        )

    def steer(self) -> Wishes:
        """Mid-move, the plan is found again from where the move began."""
        move = due(self.turn.move)
        stack = self.player.stacks[move.stack]
        steps = loads.steps_left(self.content, stack) + move.steps
        mission = best_mission(
            self.content, stack.parts, move.path[0], steps, move.wet_mass, "none", self.frontier
        )
        if mission and mission.course.legs:
            path, flown = mission.course.legs[0].path, len(move.path)
            if path[:flown] == tuple(move.path) and flown < len(path):
                yield Enter(path[flown])
        yield EndMove()

    def away_from_home(self) -> Wishes:
        for number, stack in self.player.stacks.items():
            if stack.place != self.chart.home and stack.place not in self.factories:
                yield from self._in_the_field(number, stack)
        for site in self.factories:
            yield from self._at_factory(site)

    def _in_the_field(self, number: int, stack: Stack) -> Wishes:
        rig, place = rig_of(self.content, stack.parts), stack.place
        for works in rig.works if place in self.frontier.unbuilt else ():
            if not self._crew_may_be_needed(stack, works.cards):
                yield BuildFactory(works.robonaut, works.refinery, project=True)
            yield BuildFactory(works.robonaut, works.refinery)
            return
        for site in sorted(self.chart.below[place] or [place], key=self._size_of, reverse=True):
            for prospector in sorted(rig.prospectors, key=lambda each: (not each.buggy, -each.isru)):
                yield ClaimSite(site, prospector.card)
        mission = self.mission_of(stack, "site" if place in self.chart.site else "none")
        if mission is None:
            yield from self._scrap(number, stack)
            return
        if mission.tanks:
            yield from (Refuel(each.card) for each in sorted(rig.prospectors, key=lambda each: each.isru))
        else:
            yield from self.fly(number, stack, mission)

    def _size_of(self, place: str) -> int:
        return self.chart.site[place].size if place in self.chart.site else 0

    def _crew_may_be_needed(self, stack: Stack, freed: tuple[str, ...]) -> bool:
        """Whether the new factory could produce another builder, with time left to fly it."""
        if self.state.factories + 2 >= tokens.FACTORIES_TO_END[len(self.state.players)]:
            return False
        staying = [part for part in stack.parts if part.card not in freed]
        pool = staying + self.producible(stack.place, [*self.player.hand, *freed])
        return not best_kit(self.content, tuple(sorted(pool))).gaps

    def producible(self, site: str, cards: list[str]) -> list[Part]:
        spectral, known = self.chart.site[site].spectral, self.content.card
        return [Part(card, True) for card in cards if card in known and known[card].spectral == spectral]

    def _at_factory(self, site: str) -> Wishes:
        """Fit out a builder, or else a scout, from black cards and what is left of the last rocket."""
        numbers = loads.receivers(self.player, site)
        if not numbers:
            return
        number, stack = numbers[0], self.player.stacks.get(numbers[0]) or Stack(site)
        pool = tuple(sorted([*stack.parts, *self.producible(site, self.player.hand)]))
        if not pool and number not in self.player.stacks:
            return
        kits = (best_kit(self.content, pool, builder) for builder in (True, False))
        kit = next((kit for kit in kits if self.mission_for(kit, site, "factory")), None)
        if not (kit and kit.uses(due(self.player.crew))):
            yield BuildProject(site)
        if kit is None:
            yield from self._scrap(number, stack)
            return
        yield from (Decommission(part.card) for part in stack.parts if part not in kit.parts)
        if absent := [part for part in kit.parts if part not in stack.parts]:
            yield from (Produce(part.card, site, number) for part in absent)
        elif (mission := self.mission_of(stack, "factory")) is None:
            yield Jettison(number)
        elif mission.tanks:
            yield RefuelAtFactory(number, mission.tanks)
        else:
            yield from self.fly(number, stack, mission)

    def _scrap(self, number: int, stack: Stack) -> Wishes:
        """Take back all that can be. A crew has to stay, and keeps its fuel."""
        yield from (Decommission(part.card) for part in stack.parts)
        if not stack.parts:
            yield Jettison(number)
            yield RemoveStack(number)

    def fly(self, number: int, stack: Stack, mission: Mission) -> Wishes:
        site, engine = mission.goal.site, mission.engine
        if stack.place == (site.id if site else mission.goal.orbit):
            return
        if site and engine is None:
            yield GroundMove(number, site.id)
        elif stack.place in self.chart.site:
            for each in self._by_thrift(stack, self._size_of(stack.place)):
                if site and site.orbit == self.chart.site[stack.place].orbit:
                    yield GroundMove(number, site.id, each.card, each.afterburn)
                    yield Hop(number, site.id, each.card, each.afterburn)
                yield LiftOff(number, each.card, each.afterburn)
        elif engine and mission.course.legs:
            yield StartMove(number, engine.card, engine.afterburn)
        elif site and not self.turn.has_landed(stack):
            yield from (
                Land(number, site.id, each.card, each.afterburn) for each in self._by_thrift(stack, site.size)
            )
            # Too heavy to land.
            yield Jettison(number, 1 if whole(stack.fuel) > 1 else None)

    def _by_thrift(self, stack: Stack, size: int) -> list[Engine]:
        return sorted(
            rig_of(self.content, stack.parts).engines, key=lambda engine: engine.surface_steps([size])
        )

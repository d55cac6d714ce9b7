"""The flight plan: the picked stack and thruster, what they reach, and the routes to a destination."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from domain.contract.action import Action
from domain.contract.scene import Scene
from domain.games.high_frontier.actions import LoadFuel, RefuelAtFactory
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.drawing.kit import lowest_isru
from domain.games.high_frontier.rules import stacks
from domain.games.high_frontier.rules.dangers import DIE_FACES
from domain.games.high_frontier.rules.rockets import capabilities_of
from domain.games.high_frontier.rules.routes.planner import Aim, Planner
from domain.games.high_frontier.rules.routes.route import Route
from domain.games.high_frontier.state import STACK_NAMES, Stack, Turn, required
from domain.games.high_frontier.view import StackView, View
from domain.games.high_frontier.wording.blocked_actions import BlockedAction
from domain.games.high_frontier.wording.phrases import tanks_text
from domain.pieces.words import counted, listed

HARMS = {"hazard": "a wreck", "belt": "radiation damage"}
WAYS_TO_LEAVE = ("lift off", "move", "enter a burn")


@dataclass(frozen=True)
class RouteOption:
    aim: Aim
    title: str
    route: Route
    risks: str
    plays: list[Action]
    """This turn's part, with any fuelling first. Empty if it cannot be flown now."""
    button: str
    confirm: str


@dataclass
class FlightPlan:
    destination: str | None
    shun_dangers: bool
    stack: StackView | None = None
    thrusters: list[str] = field(default_factory=list)
    thruster: str | None = None
    reach: dict[str, int] = field(default_factory=dict)
    proposals: list[RouteOption] = field(default_factory=list)
    shown: RouteOption | None = None
    notes: list[str] = field(default_factory=list)
    stuck: BlockedAction | None = None
    """Why the stack can go nowhere, unless loading fuel where it is would help."""


def plan_flight(content: Content, scene: Scene[View]) -> FlightPlan:
    """Picks come from the URL, so any that make no sense are ignored."""
    picks, to = scene.picks, scene.picks.get("to")
    found = FlightPlan(to if to in content.map.place else None, picks.get("safe") == "yes")
    shown = found.stack = _picked_stack(scene)
    if shown is None:
        return found
    engines = sorted(capabilities_of(content, shown.parts).engines, key=lambda engine: engine.consumption)
    found.thrusters = list(dict.fromkeys(engine.card for engine in engines))
    found.thruster = (
        picks["thruster"] if picks.get("thruster") in found.thrusters else next(iter(found.thrusters), None)
    )
    planner = _FlightPlanner(content, scene, found, shown)
    found.reach = planner.planner().reach()
    # One that has just landed is where its owner wants it.
    if not (found.reach or shown.has_landed) and (shown.place != content.map.home or shown.has_moved):
        found.stuck = next((each for each in shown.hindrances if each.deed in WAYS_TO_LEAVE), None)
    if found.destination and found.destination != shown.place:
        planner.plot(found.destination)
        aimed = [proposal for proposal in found.proposals if proposal.aim == picks.get("aim")]
        found.shown = next(iter(aimed + found.proposals), None)
    return found


def _picked_stack(scene: Scene[View]) -> StackView | None:
    view = scene.view
    if scene.seat is None or view.has_ended:
        return None
    moving = view.move.stack if view.move and view.seat_to_play == scene.seat else None
    return min(
        view.players[scene.seat].stacks,
        key=lambda each: (
            each.number != moving,
            str(each.number) != scene.picks.get("stack"),
            not each.engines,
        ),
        default=None,
    )


class _FlightPlanner:
    def __init__(self, content: Content, scene: Scene[View], found: FlightPlan, shown: StackView) -> None:
        self.content, self.scene, self.found, self.number = content, scene, found, shown.number
        self.stack = Stack(shown.place, shown.parts, shown.fuel, int(shown.has_moved), int(shown.has_landed))
        self.name, view = STACK_NAMES[shown.number], scene.view
        self.turn = Turn(move=view.move) if view.seat_to_play == scene.seat else None

    def planner(self, more_tanks: int = 0) -> Planner:
        stack, found = replace(self.stack, fuel=self.stack.fuel + more_tanks), self.found
        return Planner(self.content, self.number, stack, found.thruster, self.turn, found.shun_dangers)

    def plot(self, goal: str) -> None:
        notes = self.found.notes
        notes += self._prospects_at(goal)
        if not self.planner().can_ever_land(goal):
            size = self.content.map.site[goal].size
            notes.append(f"Landing takes acceleration {size + 1}, which no thruster in this stack can reach.")
            return
        room = stacks.room(self.content, self.stack)
        for tanks in range(room + 1):
            if cheapest := self.planner(tanks).route(goal, "cheapest"):
                self._propose(goal, tanks, cheapest)
                return
            # More fuel is never worse, so if full tanks fail, the loads between need no search.
            if tanks == 0 < room and not self.planner(room).route(goal, "cheapest"):
                break
        how = " without danger" if self.found.shun_dangers else ""
        notes.append(f"No load of fuel gets this stack there{how}. Try another thruster, or less mass.")

    def _propose(self, goal: str, tanks: int, cheapest: Route) -> None:
        if tanks:
            self.found.notes.append(f"{self.name} needs {tanks_text(tanks)} more{self._how_to_fuel(tanks)}")
        fastest = self.planner(tanks).route(goal, "fastest")
        if fastest is None or fastest.turns == cheapest.turns:
            self.found.proposals = [self._proposal("cheapest", "Cheapest and fastest", cheapest, tanks)]
        else:
            self.found.proposals = [
                self._proposal("cheapest", "Cheapest", cheapest, tanks),
                self._proposal("fastest", "Fastest", fastest, tanks),
            ]

    def _how_to_fuel(self, tanks: int) -> str:
        scene, place, home = self.scene, self.stack.place, self.content.map.home
        if scene.label(LoadFuel(self.number, tanks)):
            return f", which costs {tanks} WT."
        if scene.label(RefuelAtFactory(self.number, tanks)):
            return ", which your factory gives free."
        if place == home:
            water = scene.view.players[required(scene.seat)].water
            if water < tanks:
                return f", at 1 WT a tank. You have {water} WT: take income or sell cards first."
            return f", which you can load for {tanks} WT in your turn, before it sets out."
        if place in self.content.map.site:
            return ". Here it must mine water with a crew or robonaut, or fill up at your factory."
        return (
            f". WT become fuel only at {self.content.map.name(home)}. Elsewhere it must land and mine water."
        )

    def _proposal(self, aim: Aim, title: str, route: Route, tanks: int) -> RouteOption:
        space_map, scene = self.content.map, self.scene
        risks = listed(
            f"{HARMS[each.risk]} at {space_map.name(each.place)} ({each.faces} in {DIE_FACES})"
            for each in route.dangers
        )
        supplies = [LoadFuel(self.number, tanks), RefuelAtFactory(self.number, tanks)]
        fuelling: list[Action] = [action for action in supplies if scene.label(action)]
        today = [stage for stage in route.stages if stage.turn == 1]
        plays = fuelling + route.this_turn
        if not (today and scene.label(plays[0])) or (tanks and not fuelling):
            return RouteOption(aim, title, route, risks, [], "", "")
        stop = space_map.name(today[-1].path[-1])
        button = f"Take on {tanks_text(tanks)} and fly to {stop}" if tanks else f"Fly to {stop}"
        cost = counted(sum(stage.steps for stage in today), "fuel step")
        if len(today) > 1:
            cost += f" ({listed(f'{stage.steps} to {space_map.name(stage.path[-1])}' for stage in today)})"
        met = [space_map.name(danger.place) for stage in today for danger in stage.dangers]
        warning = f" It faces danger at {listed(met)}." if met else ""
        if shed := sum(stage.shed for stage in today):
            cost += f", {shed} of them jettisoned to lighten it"
        price = f" The fuel costs {tanks} WT." if isinstance(plays[0], LoadFuel) else ""
        confirm = f"{button}?{price} {self.name} spends {cost}.{warning}"
        return RouteOption(aim, title, route, risks, plays, button, confirm)

    def _prospects_at(self, goal: str) -> list[str]:
        """A warning, before the fuel is spent, that the stack could not claim the site."""
        site, view = self.content.map.site.get(goal), self.scene.view
        if site is None:
            return []
        if claim := view.claims.get(goal):
            owner = self.scene.names[claim.seat]
            return [] if claim.seat == self.scene.seat else [f"{owner} has claimed it, so you cannot."]
        if goal in view.closed_sites:
            return ["It is closed, so nobody can claim it."]
        if (isru := lowest_isru(self.content, self.stack.parts)) is None:
            return [f"{self.name} could not claim it without a working robonaut or crew."]
        if isru > site.hydration:
            needed = f"ISRU {site.hydration} or lower"
            return [f"{self.name} could not claim it: that takes {needed}, and its lowest is {isru}."]
        return []

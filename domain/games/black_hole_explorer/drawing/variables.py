"""The variables of `board.html`: the ship builder, the controls and the faces of cards."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from domain.contract.action import Action
from domain.contract.scene import Scene
from domain.games.black_hole_explorer import components as card
from domain.games.black_hole_explorer import wording
from domain.games.black_hole_explorer.actions import BuildShip, Climb, Dock, Drop, LaunchProbe, Move
from domain.games.black_hole_explorer.components import Content, EventCard, ShipPart, Zone
from domain.games.black_hole_explorer.drawing import geometry
from domain.games.black_hole_explorer.drawing.help import HELP, not_offered, orbit_help, ship_help
from domain.games.black_hole_explorer.rules import building, dice, home, orbits, scoring
from domain.games.black_hole_explorer.rules.home import SURE_RESULTS
from domain.games.black_hole_explorer.state import HOME_ORBIT, Ship, ShipStatus, StepName, Turn
from domain.games.black_hole_explorer.view import View
from domain.pieces.turn_order import clockwise
from domain.pieces.words import counted

CHEAPEST = BuildShip(probes=1, engines=1)
COUNTS = range(building.MOST_OF_A_PART + 1)
LAST_ENERGY = "That is your last energy. With none, your ship sinks an orbit every turn. Spend it?"


@dataclass(frozen=True)
class Builder:
    design: BuildShip
    funding: int
    innermost: int

    @property
    def left(self) -> int:
        return self.funding - building.cost(self.design)

    @property
    def energy(self) -> int:
        return self.design.engines * building.ENERGY_AN_ENGINE

    def with_part(self, part: str, count: int) -> BuildShip:
        return replace(self.design, **{part: count})

    def allows(self, part: str, count: int) -> bool:
        return building.flaw(self.with_part(part, count), self.funding) is None

    def energy_for(self, orbit: int) -> int:
        """What it takes to launch every probe from this orbit, and climb home."""
        return self.design.probes * orbits.LAUNCH_COST + (orbit - HOME_ORBIT) * orbits.CLIMB_COST


@dataclass(frozen=True)
class Control:
    action: Action
    kind: str
    title: str
    note: str
    warning: str | None
    """Why the page should ask before it plays the action."""
    orbit: int | None
    """The orbit on the map where a click also plays it."""
    on_course: bool
    """Whether it is the mission's obvious next step. That button is shown first."""


def builder(content: Content, funding: int, picks: Mapping[str, str]) -> Builder:
    """The design that the viewer has picked, less any pick that is nonsense or too dear."""
    design = CHEAPEST
    for part in ShipPart:
        for count in COUNTS:
            picked = replace(design, **{part.value: count})
            if picks.get(part) == str(count) and building.flaw(picked, funding) is None:
                design = picked
    return Builder(design, funding, content.innermost)


def control(content: Content, ship: Ship, action: Action) -> Control:
    title, _, price = wording.label(content, ship, action).removesuffix(")").partition(" (")
    note, warning, orbit = price or "free", energy_warning(content, ship, action), None
    match action:
        case Climb():
            orbit = ship.orbit - 1
        case Drop() if ship.orbit == content.innermost:
            note, warning = "two sixes win", "Unless you roll two sixes, this ship is lost. Dive in?"
        case Drop():
            orbit = ship.orbit + 1
        case Dock() if ship.results:
            note = nobel_odds(len(ship.results))
        case Dock():
            note, warning = "no result to show", "With no result you will be out of the race. Dock anyway?"
        case LaunchProbe():
            note = f"{price}, {wording.probe_odds(content, ship.orbit)}"
    return Control(
        action, action.type_name(), title, note, warning, orbit, action == next_step(content, ship)
    )


def energy_warning(content: Content, ship: Ship, action: Action) -> str | None:
    match action:
        case Move(extra):
            after = replace(ship, energy=ship.energy - extra * dice.DIE_COST)
        case Climb():
            after = replace(ship, energy=ship.energy - orbits.CLIMB_COST, orbit=ship.orbit - 1)
        case Drop():
            after = replace(ship, orbit=ship.orbit + 1)
        case LaunchProbe():
            after = replace(ship, energy=ship.energy - orbits.LAUNCH_COST, probes=ship.probes - 1)
        case _:
            return None
    if (
        ship.energy
        and not after.energy
        and (isinstance(action, Move) or not orbits.homeward_in_home_orbit(after))
    ):
        return LAST_ENERGY
    needed = energy_to_dock(content, after)
    if (
        (ship.probes or ship.results)
        and ship.energy >= energy_to_dock(content, ship)
        and after.energy < needed
    ):
        return f"You would have {after.energy} energy, and need {needed} to get home. Go on anyway?"
    return None


def next_step(content: Content, ship: Ship) -> Action | None:
    if ship.probes:
        return None if content.orbit(ship.orbit).zone is Zone.DANGER else Drop()
    if orbits.bound_for_home(ship):
        return Dock() if orbits.may_dock(ship) else Climb()
    return None if ship.results or ship.orbit == content.innermost else Drop()


def nobel_odds(results: int) -> str:
    lowest = home.lowest_winning_die(results)
    return "a sure Nobel Prize" if lowest == 1 else f"a Nobel Prize on a roll of {lowest}+"


def energy_to_dock(content: Content, ship: Ship) -> int:
    """The least that launches every probe and brings the ship home."""
    if not ship.probes:
        return orbits.energy_for_home(ship)
    outer = next(number for number, orbit in enumerate(content.orbits, 1) if orbit.zone is Zone.DANGER)
    return ship.probes * orbits.LAUNCH_COST + (max(ship.orbit, outer) - HOME_ORBIT) * orbits.CLIMB_COST


def trouble(content: Content, ship: Ship) -> str | None:
    if not ship.energy and not orbits.may_dock(ship):
        return "Out of energy! Your ship sinks one orbit every turn."
    if ship.probes and ship.energy < energy_to_dock(content, ship):
        return (
            "Too little energy to launch every probe and climb, so you cannot dock. "
            "Hope for a card, or fall in and build again."
        )
    if ship.results and ship.energy < orbits.energy_for_home(ship):
        return "You have too little energy to climb home. Hope for a card, or fall in and build again."
    if not ship.probes and not ship.results:
        return "No probes and no results. Drop after each lap, and dive into the hole for a new ship."
    return None


def advice(content: Content, ship: Ship) -> str:
    """What the mission asks next of a ship that is in no trouble."""
    if ship.probes and ship.results:
        return "You cannot dock with a probe aboard. Launch in the Danger Zone. Keep energy for the climb."
    if ship.probes and content.orbit(ship.orbit).zone is Zone.DANGER:
        return "Launch your probes. Deeper is surer, but keep energy for the climb home."
    if ship.probes:
        return "Head inwards: probes launch from the red Danger Zone."
    results, way = len(ship.results), "You climb an orbit after each lap"
    if ship.orbit == HOME_ORBIT:
        way = "Dock at home" if orbits.may_dock(ship) else "Fly to the top of the map to dock"
    wins = "will win the Nobel Prize" if results >= SURE_RESULTS else f"can win {nobel_odds(results)}"
    return f"{way}: your {counted(results, 'result')} {wins}."


def why_out(ship: Ship, turn: Turn) -> str:
    """Such as "docked with no result", to follow the player's name or "You"."""
    if not (ship.results and turn.nobel):
        return "docked with no result"
    results, [die] = len(ship.results), turn.nobel.dice
    needed = f"a roll of {home.lowest_winning_die(results)} or more"
    return f"docked with {counted(results, 'result')}, needed {needed} for the prize, and rolled {die}"


def whereabouts(ship: Ship) -> str:
    if ship.status is ShipStatus.FLYING:
        return f"Orbit {ship.orbit}"
    return {
        ShipStatus.UNFUNDED: "Waiting for funding",
        ShipStatus.FUNDED: f"Building, with ${ship.funding} million",
        ShipStatus.FALLEN: "Inside the black hole",
        ShipStatus.HOME: "Home",
        ShipStatus.OUT: "Home, and out of the race",
    }[ship.status]


def card_icon(event: EventCard) -> str:
    if event.hazard:
        return event.hazard.kind
    match event.effects[0]:
        case card.ChangeEnergy():
            return "energy"
        case card.Gain(part) | card.Lose(part):
            return part.value
        case card.MissTurn():
            return "clock"
        case card.GainResult() | card.LoseResult():
            return "result"
        case _:
            return "boost"


def latest_turns(view: View) -> list[int]:
    """The seats that have had a turn, newest first."""
    if view.last_mover is None:
        return []
    newest_first = reversed(clockwise(view.last_mover + 1, len(view.ships)))
    return [seat for seat in newest_first if view.turns[seat] != Turn()]


def turns_on_show(scene: Scene[View]) -> list[int]:
    """The viewer's own turn first, unless the race is over. Then the others, newest first."""
    return sorted(latest_turns(scene.view), key=lambda seat: seat != scene.seat or bool(scene.view.ending))


def variables(content: Content, scene: Scene[View]) -> dict[str, object]:
    view, rings = scene.view, geometry.rings(content)
    own = None if scene.seat is None else view.ships[scene.seat]
    shown: dict[str, object] = {"builder": None, "controls": [], "own": None}
    if own and scene.actions(BuildShip):
        shown["builder"] = builder(content, own.funding, scene.picks)
    elif own and own.status is ShipStatus.FLYING and view.step is not StepName.OVER:
        warning = trouble(content, own)
        shown |= {
            "own": own,
            "controls": [control(content, own, choice.action) for choice in scene.choices],
            "advice": warning or advice(content, own),
            "is_in_trouble": bool(warning),
            "not_offered": list(not_offered(scene)),
            "squares_to_choice": orbits.squares_to_choice(content, own),
            "needed": energy_to_dock(content, own),
        }
    points = scoring.points(view.ships, view.winner, view.round_limit - view.round)
    return shown | {
        "rings": rings,
        "help": HELP,
        "orbit_help": partial(orbit_help, content),
        "ship_help": ship_help,
        "ship_marks": geometry.ship_marks(rings, view.ships),
        "stars": geometry.STARS,
        "latest_turns": latest_turns(view),
        "turns_on_show": turns_on_show(scene),
        "why_out": {
            seat: why_out(ship, view.turns[seat])
            for seat, ship in enumerate(view.ships)
            if ship.status is ShipStatus.OUT
        },
        "points": points,
        "sure_results": SURE_RESULTS,
        "scores": scoring.totals(points),
        "counted": counted,
        "whereabouts": [whereabouts(ship) for ship in view.ships],
        "card_text": wording.card_text,
        "card_icon": card_icon,
    }

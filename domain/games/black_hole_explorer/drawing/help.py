"""What the things on the board say when they are pointed at."""

from collections.abc import Iterator

from domain.contract.scene import Scene
from domain.games.black_hole_explorer import wording
from domain.games.black_hole_explorer.actions import Climb, Dock, Drop, LaunchProbe, Move
from domain.games.black_hole_explorer.components import Content, Zone
from domain.games.black_hole_explorer.rules.dice import FREE_DICE, MOST_EXTRA_DICE
from domain.games.black_hole_explorer.state import Ship, StepName
from domain.games.black_hole_explorer.view import View
from domain.pieces.words import counted

HELP = {
    "probes": "Probes: launch one from the Danger Zone, for 1 energy, to try for a result.",
    "engines": "Engines: each comes with 6 energy. Losing one takes 6 away.",
    "shielding": "Shielding: the more a ship has, the safer it is from radiation cards.",
    "hull": "Hull: the more a ship has, the safer it is from tide cards.",
    "energy": "A launch, a climb and an extra die each cost 1 energy. With none, a ship sinks every turn.",
    "needed": "The least energy that launches your probes and climbs to orbit 1. Cards can take some more.",
    "lap": "How far you fly before you next pause in the CHANGE ORBIT zone.",
    "left": "The squares that you still fly, once you have chosen your orbit.",
    "result": "Results win the Nobel Prize at home: one on a roll of 5 or 6, two on 3 or more, three always.",
    "event": "A ship that stops on an E draws an Event card from that zone's deck. It may help or harm.",
    "gate": "The CHANGE ORBIT zone. After a full lap, drop an orbit here for free, or climb for 1 energy.",
    "hole": "The black hole. A ship that falls in wins on two sixes. Otherwise its player builds a new one.",
    "home": "Home. A ship with no probes left docks from the top of orbit 1, and tries for the Nobel Prize.",
    "money": "Your budget: $10 million for each pip of a die. Every part costs $5 million.",
    "dice": "A ship flies one square for each pip. Two dice are free, and two more cost 1 energy each.",
}


def orbit_help(content: Content, number: int) -> str:
    orbit = content.orbit(number)
    probes = (
        f"A probe from here {wording.probe_odds(content, number)}."
        if orbit.zone is Zone.DANGER
        else "It is too far out for probes."
    )
    return f"Orbit {number}, in the {orbit.zone.title()} Zone: {orbit.squares} squares a lap. {probes}"


def ship_help(ship: Ship) -> str:
    return (
        f"Orbit {ship.orbit}, with {ship.energy} energy, "
        f"{counted(ship.probes, 'probe')} and {counted(len(ship.results), 'result')}."
    )


def not_offered(scene: Scene[View]) -> Iterator[tuple[str, str]]:
    """What a pilot may look for in the bar, each with its refusal, which is empty if it is there."""
    if scene.view.step is StepName.CHOOSE_DICE:
        yield f"Roll {FREE_DICE + MOST_EXTRA_DICE} dice", scene.why_not(Move(MOST_EXTRA_DICE))
    yield "Drop an orbit", scene.why_not(Drop())
    yield "Climb an orbit", scene.why_not(Climb())
    yield "Launch a probe", scene.why_not(LaunchProbe())
    yield "Dock at home", scene.why_not(Dock())

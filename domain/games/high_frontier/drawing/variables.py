"""The variables of `board.html`."""

from functools import partial

from domain.contract.scene import Scene
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.drawing import card_text, controls, geometry
from domain.games.high_frontier.drawing.flight_plan import plan_flight
from domain.games.high_frontier.rules.fuel import MASS_CLASSES, MAX_WET_MASS
from domain.games.high_frontier.state import STACK_NAMES
from domain.games.high_frontier.view import View
from domain.games.high_frontier.wording.phrases import mixed, tanks_text


def variables(content: Content, scene: Scene[View]) -> dict[str, object]:
    space_map, plan = content.map, plan_flight(content, scene)
    return {
        "space_map": space_map,
        "plan": plan,
        "controls": controls.sort_choices(scene),
        "lot": controls.Lot.picked(scene),
        "bands": geometry.bands(space_map),
        "stars": geometry.stars(space_map),
        "markers": geometry.markers(space_map, scene.view),
        "focus": geometry.focus(space_map, scene.view, plan),
        "line": partial(geometry.line, space_map),
        "abilities": card_text.abilities,
        "wants": card_text.wants,
        "mixed": mixed,
        "tanks_text": tanks_text,
        "stack_names": STACK_NAMES,
        "mass_classes": MASS_CLASSES,
        "max_wet_mass": MAX_WET_MASS,
    }

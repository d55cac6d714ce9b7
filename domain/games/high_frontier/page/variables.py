"""The variables of `board.html`."""

from functools import partial

from domain.contract.scene import Scene
from domain.games.high_frontier.components import Content
from domain.games.high_frontier.fuel import MASS_CLASSES, MAX_WET_MASS, mixed, tanks_text
from domain.games.high_frontier.page import desk, sky
from domain.games.high_frontier.page.navigator import navigate
from domain.games.high_frontier.state import STACK_NAMES
from domain.games.high_frontier.view import View


def variables(content: Content, scene: Scene[View]) -> dict[str, object]:
    chart, navigation = content.map, navigate(content, scene)
    return {
        "chart": chart,
        "nav": navigation,
        "desk": desk.sort_choices(scene),
        "lot": desk.Lot.picked(scene),
        "bands": sky.bands(chart),
        "stars": sky.stars(chart),
        "markers": sky.markers(chart, scene.view),
        "focus": sky.focus(chart, scene.view, navigation),
        "line": partial(sky.line, chart),
        "abilities": desk.abilities,
        "wants": desk.wants,
        "mixed": mixed,
        "tanks_text": tanks_text,
        "stack_names": STACK_NAMES,
        "mass_classes": MASS_CLASSES,
        "max_wet_mass": MAX_WET_MASS,
    }

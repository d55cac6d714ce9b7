"""The variables of `board.html`."""

from functools import partial

from domain.contract.scene import Scene
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.drawing import (
    card_text,
    controls,
    explanations,
    geometry,
    kit,
    not_offered,
    panels,
    scores,
)
from domain.games.high_frontier.drawing.flight_plan import plan_flight
from domain.games.high_frontier.drawing.offer import draft_of
from domain.games.high_frontier.drawing.recap import rocket_key, trail_key
from domain.games.high_frontier.rules.earth_actions import INCOME
from domain.games.high_frontier.rules.fuel import MASS_CLASSES, MAX_WET_MASS
from domain.games.high_frontier.rules.gifts import CARD_FEE
from domain.games.high_frontier.state import STACK_NAMES
from domain.games.high_frontier.view import View
from domain.games.high_frontier.wording.phrases import goods, mixed, tanks_text


def variables(content: Content, scene: Scene[View]) -> dict[str, object]:
    space_map, plan = content.map, plan_flight(content, scene)
    panel = panels.shown_panel(scene, space_map.home)
    return {
        "panels": panels.PANELS,
        "panel": panel,
        "draft": draft_of(content, scene) if panel == "trade" else None,
        "totals": scores.totals(content, scene.view),
        "score_parts": scores.parts(scene.view),
        "space_map": space_map,
        "plan": plan,
        "isru": (plan.stack and kit.lowest_isru(content, plan.stack.parts)) or 0,
        "controls": controls.sort_choices(scene),
        "lot": controls.Lot.picked(scene),
        "bands": partial(geometry.bands, space_map),
        "stars": partial(geometry.stars, space_map),
        "markers": geometry.markers(space_map, scene.view),
        "focus": geometry.focus(space_map, scene, plan),
        "line": partial(geometry.line, space_map),
        "abilities": card_text.abilities,
        "wants": card_text.wants,
        "summary": card_text.summary,
        "goods": partial(goods, content),
        "rocket_key": rocket_key,
        "trail_key": trail_key,
        "checklist": partial(kit.checklist, content),
        "fit": partial(kit.fit, content),
        "lacking": partial(kit.lacking, content),
        "at_earth": kit.at_earth(content, scene),
        "help": explanations.TERMS,
        "card_help": partial(explanations.of_card, content),
        "space_help": explanations.of_space,
        "site_help": explanations.of_site,
        "is_free": lambda site: site.id not in scene.view.claims and site.id not in scene.view.closed_sites,
        "refused": not_offered.reasons(content, scene),
        "card_refusals": partial(not_offered.for_card, content, scene),
        "income": INCOME,
        "card_fee": CARD_FEE,
        "mixed": mixed,
        "tanks_text": tanks_text,
        "stack_names": STACK_NAMES,
        "mass_classes": MASS_CLASSES,
        "max_wet_mass": MAX_WET_MASS,
    }

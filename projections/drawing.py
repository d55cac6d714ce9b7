"""Draws a board from a scene, with the game's own template."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from domain.action import Action
from domain.codec import to_data, to_json
from domain.game import AnyGame
from domain.geometry import polar, svg_points
from domain.scene import Scene
from domain.words import capitalised, counted, listed

_FALLBACK = Path(__file__).parent / "plain_board"


def draw_board(game: AnyGame, scene: Scene[object]) -> Markup:
    template = _templates(game.folder).get_template("board.html")
    given = {"scene": scene, "view": scene.view, "content": game.content, "seat": scene.seat}
    return Markup(template.render({**given, "names": scene.names, **game.draw(scene)}))


def plays(actions: Action | Sequence[Action], confirm: str | None = None, label: str | None = None) -> Markup:
    steps = [actions] if isinstance(actions, Action) else list(actions)
    texts = " ".join(steps[0].text_fields()) or None
    return _button(
        {"data-plays": to_json(steps).decode(), "data-texts": texts, "data-confirm": confirm}, label
    )


def selects(key: object, label: str | None = None) -> Markup:
    return _button({"data-selects": str(key), "aria-pressed": "false"}, label)


def shown_for(key: object) -> Markup:
    return _attributes({"data-shown-for": str(key)})


def picks(label: str | None = None, **entries: object) -> Markup:
    changes = {name: None if value is None else str(value) for name, value in entries.items()}
    return _button({"data-picks": to_json(changes).decode()}, label)


def seat_badge(seat: int) -> Markup:
    return Markup('<span class="seat-badge seat-{}">{}</span>').format(seat, seat + 1)


def _button(attributes: Mapping[str, str | None], label: str | None) -> Markup:
    return _attributes({**attributes, "role": "button", "tabindex": "0", "aria-label": label})


def _attributes(attributes: Mapping[str, str | None]) -> Markup:
    given = (Markup('{}="{}"').format(name, value) for name, value in attributes.items() if value is not None)
    return Markup(" ").join(given)


@cache
def _templates(folder: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([folder, _FALLBACK]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {each.__name__: each for each in (plays, selects, shown_for, picks, seat_badge)}
    templates.globals |= {each.__name__: each for each in (counted, listed, capitalised, polar, svg_points)}
    templates.filters["data"] = to_data
    templates.tests["list"] = lambda value: isinstance(value, list)
    return templates

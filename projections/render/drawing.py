"""Draws a board from a scene, with the game's own template."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from msgspec.msgpack import Encoder

from domain.codec import to_data, to_json
from domain.contract.action import Action
from domain.contract.game import AnyGame
from domain.contract.scene import Scene
from domain.memo import Memo
from domain.pieces.geometry import polar, svg_points
from domain.pieces.words import capitalised, counted, listed
from projections.render.frame import Drawing, Frame, being_drawn, filling, offered
from projections.render.quick_jinja import escape, make_quick

_FALLBACK = Path(__file__).parent / "plain_board"
_PACKS_KEPT, _CHARACTERS_KEPT, _CHARACTERS_A_KEY = 16, 16_000_000, 800


def draw_parts(game: AnyGame, scene: Scene[object], art_address: str = "", afresh: bool = False) -> Drawing:
    template = _templates(game.folder).get_template("board.html")
    drawing = Drawing(_afresh if afresh else _Fragments.of(game.content).once, art_address)
    given = {"scene": scene, "view": scene.view, "content": game.content, "seat": scene.seat}
    with filling(drawing):
        variables = {**given, "names": scene.names, "once": drawing.once, **game.draw(scene)}
        drawing.board = Markup(template.render(variables))
    return drawing


def draw_board(game: AnyGame, scene: Scene[object], afresh: bool = False) -> Markup:
    """All its parts as one text."""
    return draw_parts(game, scene, afresh=afresh).whole


def plays(actions: Action | Sequence[Action], confirm: str | None = None, label: str | None = None) -> Markup:
    steps = [actions] if isinstance(actions, Action) else list(actions)
    texts = " ".join(steps[0].text_fields()) or None
    encoded = to_json(steps)
    offered().add(encoded)
    return _button({"data-plays": encoded.decode(), "data-texts": texts, "data-confirm": confirm}, label)


def selects(key: object, label: str | None = None) -> Markup:
    return _button({"data-selects": str(key), "aria-pressed": "false"}, label)


def shown_for(key: object) -> Markup:
    return _attribute("data-shown-for", str(key))


def picks(label: str | None = None, **entries: object) -> Markup:
    changes = {name: None if value is None else str(value) for name, value in entries.items()}
    return _button({"data-picks": to_json(changes).decode()}, label)


def marks(*keys: object) -> Markup:
    return _attribute("data-marks", " ".join(map(str, keys)))


def moves(key: object, was: object = None) -> Markup:
    return _attributes({"data-moves": str(key), "data-was": None if was is None else str(was)})


def counts(key: object) -> Markup:
    return _attribute("data-counts", str(key))


def explains(*sentences: object) -> Markup:
    return _attribute("data-help", "\n".join(map(str, filter(None, sentences))) or None)


def in_view(wanted: object = True) -> Markup:
    return Markup("data-in-view" if wanted else "")


@cache
def seat_badge(seat: int) -> Markup:
    return Markup('<span class="seat-badge seat-{}">{}</span>').format(seat, seat + 1)


def _button(attributes: Mapping[str, str | None], label: str | None) -> Markup:
    return _attributes({**attributes, "role": "button", "tabindex": "0", "aria-label": label})


@lru_cache(5000)
def _attribute(name: str, value: str | None) -> Markup:
    return _attributes({name: value})


def _attributes(attributes: Mapping[str, str | None]) -> Markup:
    return Markup(
        " ".join([f'{name}="{escape(value)}"' for name, value in attributes.items() if value is not None])
    )


class _Fragment(NamedTuple):
    html: str
    offered: set[bytes]
    art: dict[str, str]


class _Fragments:
    """`{% call once(key, ...) %}` draws its body once for each key, for all boards of one content pack."""

    def __init__(self, content: object) -> None:
        # The cache of `of` is keyed by id, so the content must not be freed.
        self._content = content

    @staticmethod
    @cached(LRUCache(_PACKS_KEPT), key=id, lock=Lock())
    def of(content: object) -> "_Fragments":
        return _Fragments(content)

    def once(self, *key: object, caller: Callable[[], str], unless: object = False) -> str:
        if unless:
            return caller()
        kept_as: tuple[Hashable, ...] = (self, key)
        try:
            drawn = _fragments[kept_as]
        except TypeError:
            drawn = _fragments[kept_as := (self, _packed(key))]
        drawing = being_drawn()
        # The address of art is each match's own.
        drawn = drawn or _fragments[kept_as, drawing.art_address]
        if not drawn:
            with filling(inner := Drawing(self.once, drawing.art_address)):
                drawn = _Fragment(caller(), inner.offered, inner.art)
            size = len(drawn.html) + _CHARACTERS_A_KEY
            _fragments.keep((kept_as, drawing.art_address) if drawn.art else kept_as, drawn, size)
        # A reused body does not call `plays` or `frame.art` again.
        if drawn.offered or drawn.art:
            drawing.offered |= drawn.offered
            drawing.art |= drawn.art
        return drawn.html


_fragments = Memo[Hashable, _Fragment](_CHARACTERS_KEPT)


def _key_text(part: object) -> str:
    if not isinstance(part, Markup | Fraction):
        raise TypeError(
            f"A key of `once` that has a list or a struct cannot also have a {type(part).__name__}."
        )
    return str(part)


_packed = Encoder(enc_hook=_key_text).encode


def _afresh(*key: object, caller: Callable[[], str], unless: object = False) -> str:
    return caller()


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
    templates.globals |= {each.__name__: each for each in (marks, moves, counts, in_view, explains)}
    templates.globals["frame"] = Frame()
    make_quick(templates)
    templates.filters["data"] = to_data
    templates.tests["list"] = lambda value: isinstance(value, list)
    return templates

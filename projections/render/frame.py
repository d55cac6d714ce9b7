"""The parts of the match page that a board's template fills, through its global `frame`."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from markupsafe import Markup

from domain.codec import to_json
from domain.contract.action import Choice

Body = Callable[[], str]
Once = Callable[..., str]


@dataclass(frozen=True)
class Drawer:
    id: str
    title: str
    body: Markup
    is_wanted: bool
    """Whether the question is about it, so that it opens by itself."""


@dataclass(frozen=True)
class Scores:
    totals: Sequence[int | str]
    """A text stands for a score that is partly secret, such as "4+?"."""
    unit: str
    one: str
    """The unit of a score of 1."""
    parts: Mapping[str, Sequence[int]]
    """By what they were earned, each with a number for every seat."""


@dataclass
class Drawing:
    once: Once
    art_address: str = ""
    board: Markup = field(default_factory=Markup)
    tray: Markup = field(default_factory=Markup)
    answers: Markup = field(default_factory=Markup)
    drawers: list[Drawer] = field(default_factory=list)
    beside: dict[int, Markup] = field(default_factory=dict)
    round: tuple[int, int | None] | None = None
    scores: Scores | None = None
    score_notes: dict[int, str] = field(default_factory=dict)
    art: dict[str, str] = field(default_factory=dict)
    """By file name."""
    offered: set[bytes] = field(default_factory=set)
    """The lists of actions that it offers, as JSON."""
    not_offered: dict[str, str] = field(default_factory=dict)
    """What a player may look for in vain, with the reason."""

    @property
    def whole(self) -> Markup:
        drawers = (Markup("<h2>{}</h2>{}").format(each.title, each.body) for each in self.drawers)
        return Markup().join([self.answers, self.board, self.tray, *drawers, *self.beside.values()])


# Not a template variable, since imported macros see only globals, which all requests share.
_drawing: ContextVar[Drawing] = ContextVar("drawing")


@contextmanager
def filling(drawing: Drawing) -> Iterator[None]:
    token = _drawing.set(drawing)
    try:
        yield
    finally:
        _drawing.reset(token)


being_drawn = _drawing.get


def offered() -> set[bytes]:
    return _drawing.get().offered


def number_field(name: str, choices: Sequence[Choice], button: str = "OK", label: str = "Amount") -> Markup:
    """One field and one button, in place of a button for each action. It needs no script."""
    options = Markup().join(
        Markup('<option value="{}">{}</option>').format(to_json([each.action]).decode(), each.label)
        for each in choices
    )
    return Markup(
        '<span class="frame-field"><select id="field-{0}" name="field.{0}" form="actions" aria-label="{1}">'
        '{2}</select><button class="primary" form="actions" name="field" value="field.{0}">{3}</button>'
        "</span>"
    ).format(name, label, options, button)


class Frame:
    """Jinja prints what a call returns, so those that only fill a part return an empty text."""

    def tray(self, caller: Body) -> str:
        _drawing.get().tray += Markup(caller())
        return ""

    def answers(self, caller: Body) -> str:
        _drawing.get().answers += Markup(caller().strip())
        return ""

    def drawer(self, name: str, title: str, open: object = False, *, caller: Body) -> str:
        _drawing.get().drawers.append(Drawer(name, title, Markup(caller()), bool(open)))
        return ""

    def beside(self, seat: int, caller: Body) -> str:
        _drawing.get().beside[seat] = Markup(caller())
        return ""

    def round(self, number: int, of: int | None = None) -> str:
        _drawing.get().round = number, of
        return ""

    def scores(
        self,
        totals: Sequence[int | str],
        unit: str = "",
        parts: Mapping[str, Sequence[int]] | None = None,
        one: str = "",
    ) -> str:
        rows = {name: list(by_seat) for name, by_seat in (parts or {}).items()}
        _drawing.get().scores = Scores(list(totals), unit, one or unit, rows)
        return ""

    def score_note(self, seat: int, text: str) -> str:
        _drawing.get().score_notes[seat] = text
        return ""

    def offers(self, choices: Sequence[Choice]) -> str:
        """The board offers these after some picks, so the bar needs no button for them."""
        offered().update(to_json([each.action]) for each in choices)
        return ""

    def not_offered(self, label: str, reason: str) -> str:
        if reason:
            _drawing.get().not_offered[label] = reason
        return ""

    def field(
        self, name: str, choices: Sequence[Choice], button: str = "OK", label: str = "Amount"
    ) -> Markup:
        offered().update(to_json([each.action]) for each in choices)
        return number_field(name, choices, button, label)

    def art(
        self, name: str, width: float, height: float, x: float = 0, y: float = 0, *, caller: Body
    ) -> Markup:
        """An <image> of the body. Its address names its hash, so a browser fetches it once."""
        drawing = _drawing.get()
        svg = Markup('<svg xmlns="http://www.w3.org/2000/svg" viewBox="{} {} {} {}">{}</svg>')
        picture = drawing.once("art", name, caller=lambda: svg.format(x, y, width, height, Markup(caller())))
        digest = drawing.once("hash", name, caller=lambda: hashlib.sha256(picture.encode()).hexdigest()[:16])
        drawing.art[file := f"{digest}.svg"] = picture
        image = Markup('<image href="{}{}" x="{}" y="{}" width="{}" height="{}" aria-hidden="true"/>')
        return image.format(drawing.art_address, file, x, y, width, height)

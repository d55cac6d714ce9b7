"""A position as a page shows it: the view, the board as drawn for it, and the buttons that it lacks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from flask import request
from msgspec.structs import astuple

from api.pages.addresses import page_url
from api.rule_codes import without_rule_codes
from domain.codec import to_json
from domain.contract.action import Action, Choice
from domain.contract.refusal import RulesError
from domain.contract.scene import Scene
from domain.match.engine_events import verdict
from domain.match.line import commit_at
from domain.match.match import rules_guard
from domain.match.ranking import ENGINE_ENDINGS
from domain.pieces.words import capitalised
from projections.render.drawing import draw_parts
from projections.render.frame import Drawing
from projections.render.wording import Wording
from projections.views.board import MatchView, match_view
from projections.views.guide import Guide
from projections.views.inherited import wording_at
from projections.views.known_scores import known_scores
from projections.views.reading import Reading

_MOST_BUTTONS = 8

Picks = tuple[tuple[str, str], ...]


def picks_asked() -> Picks:
    given = request.args.items()
    return tuple(
        sorted((name.removeprefix("pick."), pick) for name, pick in given if name.startswith("pick."))
    )


@dataclass(frozen=True)
class BoardModel:
    reading: Reading
    view: MatchView
    wording: Wording
    """With the names of those who played in this position."""
    drawing: Drawing | None
    fault: str | None
    choices: tuple[Choice, ...]

    @cached_property
    def controls(self) -> list[list[Choice]]:
        return as_controls(self.choices)

    @cached_property
    def buttons(self) -> list[list[Choice]]:
        """For the bar: the controls that the board does not offer, if they are few or it offers none."""
        offered = self.drawing.offered if self.drawing else set()
        rest = as_controls(choice for choice in self.choices if to_json([choice.action]) not in offered)
        return rest if len(rest) <= _MOST_BUTTONS or not self.has_controls else []

    @property
    def has_controls(self) -> bool:
        drawing = self.drawing
        return bool(drawing and (drawing.offered or "data-picks" in drawing.whole))

    @property
    def text_fields(self) -> list[str]:
        return sorted({field for choice in self.choices for field in choice.action.text_fields()})

    @cached_property
    def scores(self) -> Sequence[int | str | None]:
        if self.view.result:
            return self.view.result.scores
        if self.drawing and self.drawing.scores:
            return self.drawing.scores.totals
        return known_scores(self.reading) if self.drawing else []

    def unit(self, score: int | str | None = None) -> str:
        # A match that ended under earlier rules may have been scored in another unit.
        if not (
            self.drawing and (scores := self.drawing.scores) and list(scores.totals) == list(self.scores)
        ):
            return ""
        return scores.one if score == 1 else scores.unit

    @property
    def score_parts(self) -> dict[str, Sequence[int]]:
        """Empty, unless they add up to the scores. A match's rules may have changed since it ended."""
        parts = dict(self.drawing.scores.parts) if self.drawing and self.drawing.scores else {}
        return (
            parts if [sum(each) for each in zip(*parts.values(), strict=False)] == list(self.scores) else {}
        )

    @property
    def round(self) -> tuple[int, int | None] | None:
        """From the board or, failing that, from the view's fields `round` and `rounds`."""
        if self.drawing and self.drawing.round:
            return self.drawing.round
        number, of = (getattr(self.view.board, name, None) for name in ("round", "rounds"))
        return (number, of if type(of) is int else None) if type(number) is int else None

    @property
    def verdict(self) -> str:
        text = verdict(result) if (result := self.reading.record.result) else ""
        return self.reading.wording.fill(capitalised(text))

    @property
    def ending(self) -> str:
        game, record = self.reading.loaded.match.installed, self.reading.record
        if not (result := self.view.result and record.result):
            return ""
        ending = {**ENGINE_ENDINGS, **game.endings}.get(result.reason, "")
        best = [score for seat, score in enumerate(result.scores) if seat in result.winners]
        is_level = best and result.scores.count(best[0]) > len(best)
        all_stayed = not any(seat.resigned for seat in record.seats)
        return (
            f"{ending} {game.tie_break}".strip()
            if is_level and all_stayed and result.reason in game.endings
            else ending
        )


def as_controls(choices: Iterable[Choice]) -> list[list[Choice]]:
    """One choice makes a button. Many that differ only in one number make a field."""
    alike: dict[str, list[Choice]] = {}
    for choice in choices:
        fields = [None if type(value) is int else value for value in astuple(choice.action)]
        alike.setdefault(repr((choice.action.type_name(), fields)), []).append(choice)

    def is_field(group: list[Choice]) -> bool:
        columns = zip(*(astuple(choice.action) for choice in group), strict=True)
        return len(group) > _MOST_BUTTONS and sum(any(v != each[0] for v in each) for each in columns) == 1

    return [
        each for group in alike.values() for each in ([group] if is_field(group) else [[c] for c in group])
    ]


def board_model(
    reading: Reading,
    picks: Picks = (),
    playable: bool = True,
    is_drawn: bool = True,
    guide: Guide | None = None,
) -> BoardModel:
    view, wording, record = match_view(reading), reading.wording, reading.record
    if not playable and (commit := commit_at(reading.loaded.history, record.version)) and commit.inherited:
        wording = wording_at(reading, commit)
    legal = view.prompt.actions if view.prompt and playable else ()
    choices = tuple(choice for choice in legal if not guide or guide.allows(choice.action))
    if not (is_drawn and record.has_board) or (view.fault and view.board == {}):
        return BoardModel(reading, view, wording, None, view.fault, choices)
    seat, actions = reading.viewer.seat, [choice.action for choice in legal]

    def why_not(action: Action) -> str:
        # What is drawn with no choices may be reused for other viewers.
        if not choices:
            return ""
        if guide and action in actions and not guide.allows(action):
            return "The guide has another move in mind."
        with reading.loaded.match.table(private=False) as table:
            return wording.fill(without_rule_codes(table.why_not(seat, actions, action)))

    scene = Scene(view.board, seat, wording.shown_names, choices, dict(picks), why_not)
    try:
        with rules_guard(view.id):
            art = page_url("match.art", match_id=view.id, name="")
            drawing, fault = draw_parts(reading.loaded.match.game, scene, art), view.fault
    except RulesError:
        drawing, fault = None, "The board could not be drawn. The match can go on."
    return BoardModel(reading, view, wording, drawing, fault, choices)

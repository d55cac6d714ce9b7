"""What a match's page shows: from which seat, and the board as drawn for it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from markupsafe import Markup

from domain.codec import to_json
from domain.contract.action import Choice
from domain.contract.refusal import RulesError
from domain.contract.scene import Scene
from domain.match.engine_events import verdict
from domain.match.match import rules_guard
from domain.match.ranking import ENGINE_ENDINGS
from domain.pieces.words import capitalised
from projections.render.drawing import collect_plays, draw_board
from projections.views.board import MatchView, match_view
from projections.views.reading import Reading

_MOST_BUTTONS = 8


@dataclass(frozen=True)
class BoardModel:
    reading: Reading
    view: MatchView
    board: Markup
    fault: str | None
    choices: tuple[Choice, ...]
    on_board: Set[bytes] = frozenset()
    """The lists of actions that the board offers, as JSON."""

    @property
    def buttons(self) -> list[Choice]:
        """The actions to show above the board: those that it does not offer itself, if they are few."""
        rest = [choice for choice in self.choices if to_json([choice.action]) not in self.on_board]
        return rest if len(rest) <= _MOST_BUTTONS else []

    @property
    def text_fields(self) -> list[str]:
        return sorted({field for choice in self.choices for field in choice.action.text_fields()})

    @property
    def verdict(self) -> str:
        text = verdict(result) if (result := self.reading.record.result) else ""
        return self.reading.wording.fill(capitalised(text))

    @property
    def ending(self) -> str:
        endings = {**ENGINE_ENDINGS, **self.reading.loaded.match.installed.endings}
        return endings.get(self.view.result.reason, "") if self.view.result else ""


def board_model(reading: Reading, arguments: Mapping[str, str], playable: bool = True) -> BoardModel:
    view = match_view(reading)
    choices = view.prompt.actions if view.prompt and playable else ()
    if not reading.record.has_board or (view.fault and view.board == {}):
        return BoardModel(reading, view, Markup(), view.fault, choices)
    picks = {
        name.removeprefix("pick."): value for name, value in arguments.items() if name.startswith("pick.")
    }
    scene = Scene(view.board, reading.viewer.seat, reading.wording.names, choices, picks)
    try:
        with rules_guard(view.id), collect_plays() as on_board:
            board = draw_board(reading.loaded.match.game, scene)
            return BoardModel(reading, view, board, view.fault, choices, on_board)
    except RulesError:
        return BoardModel(
            reading, view, Markup(), "The board could not be drawn. The match can go on.", choices
        )

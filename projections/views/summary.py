"""A long recap in short: one line for each player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from domain.match.engine_events import ActionTaken, ChanceResolved, EngineEvent, MatchStarted
from projections.views.history import Move
from projections.views.reading import Reading
from projections.views.recap import Line, Recap

_PLAIN_PLAY = (ActionTaken, ChanceResolved, MatchStarted)


@dataclass(frozen=True)
class SummaryLine:
    seat: int | None
    text: str


def summary(reading: Reading, recap: Recap, latest: Sequence[Move]) -> list[SummaryLine]:
    """A player with no headline gets their last line. A game that names no headlines has no summary."""
    kinds = reading.loaded.match.installed.headline_events
    moves = {move.version: move for move in latest}
    news = [line for line in recap.lines if not line.is_own] if kinds else []
    told: dict[int | None, list[str]] = {}
    for line in news:
        told.setdefault(line.seat, [])
        move = moves[line.version]
        for event, notice in zip(move.events, move.notices, strict=True):
            # What happens to the table, such as an undo or a resignation, is always a headline.
            if isinstance(notice, (*kinds, EngineEvent)) and not isinstance(notice, _PLAIN_PLAY):
                told.setdefault(event.seat, []).append(event.text)
    last = {line.seat: _own_part(line, moves[line.version]) for line in news}
    names = reading.wording.shown_names
    return [
        SummaryLine(seat, as_one(sentences, "" if seat is None else names[seat]) or last[seat])
        for seat, sentences in told.items()
    ]


def _own_part(line: Line, move: Move) -> str:
    """One player's move may run on into the next player's turn."""
    others = [event.text for event in move.effects if event.seat not in (line.seat, None)]
    own = [event.text for event in move.effects if event.seat == line.seat]
    return " ".join(own) if own and any(text in line.text for text in others) else line.text


def as_one(sentences: Sequence[str], name: str) -> str:
    """Such as "Ada plays Slingshot, Drift; absorbs 8 mass." Sentences of other shapes stay as they are."""
    text, last_verb = "", None
    for sentence in sentences:
        found = re.fullmatch(rf"{re.escape(name)} ([a-z]+s)\b([^.!]*)[.!]", sentence)
        if found and last_verb:
            text = text[:-1] + (f",{found[2]}." if found[1] == last_verb else f"; {found[1]}{found[2]}.")
        else:
            text = f"{text} {sentence}"
        last_verb = found[1] if found else None
    return text.strip()

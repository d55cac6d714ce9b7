"""A long recap in short: one line for each player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from domain.match.engine_events import ActionTaken, ChanceResolved, EngineEvent, MatchStarted
from projections.views.history import Move
from projections.views.reading import Reading
from projections.views.recap import Recap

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
    last = {line.seat: line.text for line in news}
    names = reading.wording.shown_names
    return [
        SummaryLine(seat, as_one(sentences, "" if seat is None else names[seat]) or last[seat])
        for seat, sentences in told.items()
    ]


def as_one(sentences: Sequence[str], name: str) -> str:
    """Such as "Ada plays Slingshot; absorbs 8 mass." Other sentences follow as they are."""
    own, others = [], []
    for sentence in sentences:
        if found := re.fullmatch(rf"{re.escape(name)} ([a-z]+s\b[^.!]*)[.!]", sentence):
            own.append(found[1])
        else:
            others.append(sentence)
    return " ".join([f"{name} {'; '.join(own)}."] * bool(own) + others)

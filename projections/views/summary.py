"""A long recap in short: one line for each player."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from domain.match.engine_events import ActionTaken, ChanceResolved, EngineEvent, MatchStarted
from projections.render.sentences import joined
from projections.views.history import Move
from projections.views.reading import Reading
from projections.views.recap import Line, Recap, by_turn

_PLAIN_PLAY = (ActionTaken, ChanceResolved, MatchStarted)


@dataclass(frozen=True)
class SummaryLine:
    seat: int | None
    text: str


def summary(reading: Reading, recap: Recap, latest: Sequence[Move]) -> list[SummaryLine]:
    """A player with no headline gets their last line. A game that names no headlines has no summary."""
    match = reading.loaded.match
    moves = {move.version: move for move in by_turn(reading, latest)}
    # The viewer's own move may go on after a roll, as when a flight ends in a landing.
    news = list(dropwhile(lambda line: line.is_own, recap.lines)) if match.installed.headline_events else []
    told: dict[int | None, list[str]] = {}
    for line in news:
        told.setdefault(line.seat, [])
        move = moves[line.version]
        for event, notice in zip(move.events, move.notices, strict=True):
            # What happens to the table, such as an undo or a resignation, is always a headline.
            is_of_table = isinstance(notice, EngineEvent) and not isinstance(notice, _PLAIN_PLAY)
            if is_of_table or match.game.is_headline(notice):
                told.setdefault(event.seat, []).append(event.text)
    last = {line.seat: _own_part(line, moves[line.version]) for line in news}
    names = reading.wording.shown_names
    return [SummaryLine(seat, joined(sentences, names) or last[seat]) for seat, sentences in told.items()]


def _own_part(line: Line, move: Move) -> str:
    """One player's move may run on into the next player's turn."""
    others = [event.text for event in move.effects if event.seat not in (line.seat, None)]
    own = [event.text for event in move.effects if event.seat == line.seat]
    return " ".join(own) if own and any(text in line.text for text in others) else line.text

"""A long recap in short: one line for each player."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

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
    if not match.installed.headline_events:
        return []
    # The viewer's own move may go on after a roll, as when a flight ends in a landing.
    earlier = list(takewhile(lambda line: not line.is_own, recap.lines))
    news = [*earlier, *dropwhile(lambda line: line.is_own, recap.lines[len(earlier) :])]
    # What happens to the table, such as an undo or a resignation, parts two stretches of play.
    told: dict[tuple[int, int | None], list[str]] = {}
    last, stretch = {}, 0
    for line in news:
        move = moves[line.version]
        pairs = list(zip(move.events, move.notices, strict=True))
        if of_table := [event.text for event, notice in pairs if _is_of_table(notice)]:
            told[stretch + 1, line.seat], stretch = of_table, stretch + 2
        else:
            told.setdefault((stretch, line.seat), [])
            last[stretch, line.seat] = _own_part(line, move)
        for event, notice in pairs:
            if match.game.is_headline(notice):
                told.setdefault((stretch, event.seat), []).append(event.text)
    names = reading.wording.shown_names
    return [SummaryLine(key[1], joined(sentences, names) or last[key]) for key, sentences in told.items()]


def _is_of_table(notice: object) -> bool:
    return isinstance(notice, EngineEvent) and not isinstance(notice, _PLAIN_PLAY)


def _own_part(line: Line, move: Move) -> str:
    """One player's move may run on into the next player's turn."""
    others = [event.text for event in move.effects if event.seat not in (line.seat, None)]
    own = [event.text for event in move.effects if event.seat == line.seat]
    return " ".join(own) if own and any(text in line.text for text in others) else line.text

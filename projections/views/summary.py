"""A long recap in short: one line for each player."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile

from domain.match.engine_events import ActionTaken, ChanceResolved, EngineEvent, MatchStarted
from projections.render.sentences import joined
from projections.views.history import Move
from projections.views.reading import Reading
from projections.views.recap import Recap, by_turn, in_short

_PLAIN_PLAY = (ActionTaken, ChanceResolved, MatchStarted)


@dataclass(frozen=True)
class SummaryLine:
    seat: int | None
    text: str
    left_out: int = 0
    """How many more of the seat's events the whole recap tells."""


@dataclass
class _Turn:
    headlines: list[str] = field(default_factory=list)
    others: list[list[str]] = field(default_factory=list)
    """The sentences that are not headlines, by move."""


def summary(reading: Reading, recap: Recap, latest: Sequence[Move]) -> list[SummaryLine]:
    """A player with no headline gets their last move. A game that names no headlines has no summary."""
    match = reading.loaded.match
    moves = {move.version: move for move in by_turn(reading, latest)}
    if not match.installed.headline_events:
        return []
    # The viewer's own move may go on after a roll, as when a flight ends in a landing.
    earlier = list(takewhile(lambda line: not line.is_own, recap.lines))
    news = [*earlier, *dropwhile(lambda line: line.is_own, recap.lines[len(earlier) :])]
    # What happens to the table, such as an undo or a resignation, parts two stretches of play.
    turns, stretch = defaultdict[tuple[int, int | None], _Turn](_Turn), 0
    for line in news:
        move = moves[line.version]
        pairs = list(zip(move.events, move.notices, strict=True))
        headlines = [event for event, notice in pairs if match.game.is_headline(notice)]
        if of_table := [event.text for event, notice in pairs if _is_of_table(notice)]:
            turns[stretch + 1, line.seat].headlines += of_table
            stretch += 2
        elif rest := [event for event in in_short(reading, move) if event not in headlines]:
            # One player's move may run on into the next player's turn.
            own = [event for event in rest if event.seat in (line.seat, None)]
            turns[stretch, line.seat].others.append([event.text for event in own or rest])
        for event in headlines:
            turns[stretch, event.seat].headlines.append(event.text)
    return [_line(seat, turn, reading.wording.shown_names) for (_, seat), turn in turns.items()]


def _line(seat: int | None, turn: _Turn, names: Sequence[str]) -> SummaryLine:
    *left_out, shown = [*turn.others, turn.headlines] if turn.headlines else turn.others
    return SummaryLine(seat, joined(shown, names), sum(map(len, left_out)))


def _is_of_table(notice: object) -> bool:
    return isinstance(notice, EngineEvent) and not isinstance(notice, _PLAIN_PLAY)

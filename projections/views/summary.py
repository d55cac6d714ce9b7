"""A long recap in short: one line for each player."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, groupby, takewhile
from typing import Any

from domain.contract.event import Notice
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
    has_more: bool
    """Whether the whole recap tells more of the seat."""


@dataclass
class _Turn:
    headlines: list[tuple[Notice[Any], str]] = field(default_factory=list)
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
        headlines = [(event, notice) for event, notice in pairs if match.game.is_headline(notice)]
        if of_table := [(notice, event.text) for event, notice in pairs if _is_of_table(notice)]:
            turns[stretch + 1, line.seat].headlines += of_table
            stretch += 2
        elif not headlines and all(event.seat in (line.seat, None) for event in move.effects):
            turns[stretch, line.seat].others.append([line.text])
        elif rest := [
            event for event in in_short(reading, move) if all(event is not it for it, _ in headlines)
        ]:
            # One player's move may run on into the next player's turn.
            own = [event for event in rest if event.seat in (line.seat, None)]
            turns[stretch, line.seat].others.append([event.text for event in own or rest])
        for event, notice in headlines:
            turns[stretch, event.seat].headlines.append((notice, event.text))
    return [_line(reading, seat, turn) for (_, seat), turn in turns.items()]


def _line(reading: Reading, seat: int | None, turn: _Turn) -> SummaryLine:
    headlines: list[str] = []
    for _, run in groupby(turn.headlines, lambda each: type(each[0])):
        notices, sentences = zip(*run, strict=True)
        as_one = notices[1:] and reading.loaded.match.game.sum_up(notices)
        headlines += [reading.wording.fill(as_one)] if as_one else sentences
    *left_out, shown = [*turn.others, headlines] if headlines else turn.others
    return SummaryLine(seat, joined(shown, reading.wording.shown_names), bool(left_out))


def _is_of_table(notice: object) -> bool:
    return isinstance(notice, EngineEvent) and not isinstance(notice, _PLAIN_PLAY)

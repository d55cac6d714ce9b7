"""A long recap in short: one line for each player."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import Any, NamedTuple

from domain.contract.event import Notice
from domain.contract.refusal import RulesError
from domain.match.engine_events import (
    ActionTaken,
    ChanceResolved,
    EngineEvent,
    MatchFinished,
    MatchStarted,
    SeatTaken,
)
from domain.match.match import rules_guard
from projections.render.sentences import joined
from projections.views.history import Move
from projections.views.reading import Reading
from projections.views.recap import Line, Recap, by_turn, in_short

_PLAIN_PLAY = (ActionTaken, ChanceResolved, MatchStarted, MatchFinished, SeatTaken)


@dataclass(frozen=True)
class SummaryLine:
    seat: int | None
    text: str
    has_more: bool
    """Whether the whole recap tells more of the seat."""
    is_earlier: bool
    is_minor: bool
    """It has no headline, so it is the first to be cut short."""


class _Whose(NamedTuple):
    is_earlier: bool
    stretch: int
    """What happens to the table, such as an undo, parts two stretches of play."""
    seat: int | None
    name: str | None
    """It parts a player from their stand-in."""


@dataclass
class _Turn:
    names: tuple[str, ...]
    is_of_table: bool = False
    headlines: list[Notice[Any]] = field(default_factory=list)
    latest: list[str] = field(default_factory=list)
    """The other sentences of the last move that had any."""
    moves_with_others: int = 0


def summary(reading: Reading, recap: Recap, latest: Sequence[Move]) -> list[SummaryLine]:
    """A player with no headline gets their last move. A game that names no headlines has no summary."""
    if reading.loaded.match.installed.headline_events:
        with suppress(RulesError), rules_guard(reading.record.id):
            lines = (_line(reading, *each) for each in _turns(reading, recap, latest).items())
            return [line for line in lines if line.text]
    return []


def _turns(reading: Reading, recap: Recap, latest: Sequence[Move]) -> dict[_Whose, _Turn]:
    game, moves = reading.loaded.match.game, {move.version: move for move in by_turn(reading, latest)}
    # The viewer's own move may go on after a roll, as when a flight ends in a landing.
    earlier = list(takewhile(lambda line: not line.is_own, recap.lines))
    news = [*earlier, *dropwhile(lambda line: line.is_own, recap.lines[len(earlier) :])]
    turns, stretch, names = dict[_Whose, _Turn](), 0, tuple[str, ...]()

    def turn_of(seat: int | None, line: Line, names: tuple[str, ...]) -> _Turn:
        whose = _Whose(line.is_earlier, stretch, seat, None if seat is None else names[seat])
        return turns.setdefault(whose, _Turn(names))

    for line in news:
        move = moves[line.version]
        pairs = list(zip(move.events, move.notices, strict=True))
        headlines = {event.seq: (event, notice) for event, notice in pairs if game.is_headline(notice)}
        of_table = [event.text for event, notice in pairs if _is_of_table(notice)]
        # A roll is told of whoever took the action before it, who may be a stand-in.
        if of_table or move.events[0].by or not names:
            names = move.names
        if of_table:
            stretch += 1
            turn = turn_of(line.seat, line, names)
            turn.latest, turn.is_of_table = of_table, True
            stretch += 1
        elif rest := [event for event in in_short(reading, move) if event.seq not in headlines]:
            # One player's move may run on into the next player's turn.
            own = [event for event in rest if event.seat in (line.seat, None)]
            for seat in [line.seat] if own else dict.fromkeys(event.seat for event in rest):
                turn = turn_of(seat, line, names)
                turn.latest = [event.text for event in own or rest if event.seat in (seat, None)]
                turn.moves_with_others += 1
        for event, notice in headlines.values():
            turn_of(event.seat, line, names).headlines.append(notice)
    return turns


def _line(reading: Reading, whose: _Whose, turn: _Turn) -> SummaryLine:
    told = reading.loaded.match.game.sum_up(turn.headlines) if turn.headlines else ()
    wording = reading.wording.with_names(turn.names)
    headlines = list(map(wording.fill, told))
    text = joined(headlines or turn.latest, wording.shown_names, is_in_order=not headlines)
    has_more = turn.moves_with_others > (0 if headlines else 1)
    return SummaryLine(whose.seat, text, has_more, whose.is_earlier, not (headlines or turn.is_of_table))


def _is_of_table(notice: object) -> bool:
    return isinstance(notice, EngineEvent) and not isinstance(notice, _PLAIN_PLAY)

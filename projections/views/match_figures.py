"""How one finished match was won."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, islice
from statistics import median
from typing import Any

from cachetools import LRUCache, cached

from domain.contract.game import Result
from domain.contract.refusal import Conflict, GameUnavailable, RulesError
from domain.match.engine_events import Rewound
from domain.match.match import MissingGame, rules_guard
from events.log.loader import Loaded
from projections.analytics.chances import chances_at_end, fit_for
from projections.analytics.figure import Column, Figure, Plot, Row, rounded
from projections.analytics.luck import Stroke, strokes_of
from projections.analytics.match_history import MatchHistory
from projections.analytics.turning_points import Moment, Swing, moments_of, swings_of
from projections.views.history import moves_in
from projections.views.luck_figures import luck_figures
from projections.views.reading import Reading

_MOST_SENTENCES = 4
_SEAT = Column("seat", "Seat", "hidden")
_NAME = Column("name", "Player", "text")
_MOVE = Column("move", "Move")
_VERSION = Column("version", "Event")


class MatchRunning(Conflict):
    code = "match_running"


def match_figures(reading: Reading, undone: bool = False) -> list[Figure]:
    # Scores and prospects are worked out from the whole state, secrets and all.
    if reading.record.status != "finished":
        raise MatchRunning("A match's figures come out when it has ended.")
    history, moments, swings, strokes = _studied(reading.loaded)
    names = reading.wording.names
    turns = _turning_points(reading, swings)
    marks = [{"move": row["move"], "number": row["number"]} for row in turns.rows]
    rolls = [roll for roll in history.rolls if history.counts(roll.commit, undone)]
    return [
        _progress(moments, names, marks),
        _prospects(moments, names, marks, reading.record.result),
        turns,
        *luck_figures(strokes, rolls, names),
        _thinking(history, names, undone),
        _undos(history, names),
    ]


@cached(LRUCache(16), key=lambda loaded: loaded.hash, lock=threading.Lock())
def _studied(loaded: Loaded) -> tuple[MatchHistory, list[Moment], list[Swing], list[Stroke]]:
    history = MatchHistory.of(loaded)
    moments: list[Moment] = []
    swings: list[Swing] = []
    strokes: list[Stroke] = []
    game = loaded.match.installed
    fit = None if isinstance(game, MissingGame) else fit_for(game, loaded.record.terms.content)
    # Of a match whose rules fail, the figures show what came before. With no game, there are none.
    with suppress(RulesError, GameUnavailable), rules_guard(loaded.record.id):
        moments += moments_of(loaded.match.game, fit, history.line())
    with suppress(RulesError, GameUnavailable), rules_guard(loaded.record.id):
        swings = swings_of(loaded.match.game, moments)
        strokes += strokes_of(loaded.match.game, fit, moments) if fit else ()
    return history, moments, swings, strokes


def _over_time(
    moments: list[Moment], names: Sequence[str], key: str, values: list[Sequence[Any]]
) -> list[Row]:
    """A row for each seat's first and last value, and for each change."""
    return [
        {"move": moment.move, "version": moment.version, "seat": seat, "name": name, key: values[index][seat]}
        for index, moment in enumerate(moments)
        for seat, name in enumerate(names)
        if index in (0, len(moments) - 1) or values[index][seat] != values[index - 1][seat]
    ]


def _progress(moments: list[Moment], names: Sequence[str], marks: list[Row]) -> Figure:
    return Figure(
        "progress",
        "Score",
        "Each player's score or progress after each move. The numbers mark the turning points.",
        [_MOVE, _VERSION, _SEAT, _NAME, Column("score", "Score")],
        _over_time(moments, names, "score", [moment.scores for moment in moments]),
        Plot("steps", "move", "score", "name", wide=True, marks=marks),
    )


def _prospects(
    moments: list[Moment], names: Sequence[str], marks: list[Row], result: Result | None
) -> Figure:
    moments = [moment for moment in moments if moment.chances]
    values: list[Sequence[Any]] = [[round(each, 3) for each in moment.chances] for moment in moments]
    # A match can also end by a resignation, of which the position knows nothing.
    if values and result and result.winners:
        values[-1] = chances_at_end(result)
    return Figure(
        "prospects",
        "Chance of winning",
        "Of winning alone, with every secret open. It is fitted to simulated matches, and people may differ.",
        [_MOVE, _VERSION, _SEAT, _NAME, Column("chance", "Chance of winning", "percent")],
        _over_time(moments, names, "chance", values),
        Plot("steps", "move", "chance", "name", wide=True, marks=marks),
    )


def _turning_points(reading: Reading, swings: list[Swing]) -> Figure:
    return Figure(
        "turning_points",
        "Turning points",
        "The moves that shifted someone's chance of winning most, and for long.",
        [
            Column("number", "Number"),
            _MOVE,
            _VERSION,
            _SEAT,
            _NAME,
            Column("before", "Before", "percent"),
            Column("after", "After", "percent"),
            Column("text", "What happened", "text"),
        ],
        [
            {"number": number, "move": swing.move, "version": swing.version, "seat": swing.seat}
            | {"name": reading.wording.names[swing.seat]}
            | {"before": rounded(swing.before), "after": rounded(swing.after), "text": _told(reading, swing)}
            for number, swing in enumerate(swings, 1)
        ],
    )


def _told(reading: Reading, swing: Swing) -> str:
    """A long swing is described by its first event, and by those that moved the chance most."""
    entries = (entry for first in swing.commits for entry in islice(reading.loaded.since(first), 1))
    events = [event for move in moves_in(reading, entries) for event in move.effects]
    weightiest = sorted(events[1:], key=lambda event: -swing.weights.get(event.seq, 0))
    kept = events if len(events) <= _MOST_SENTENCES + 1 else [events[0], *weightiest[: _MOST_SENTENCES - 1]]
    # What ends a match is told in full, since no estimate weighs it.
    kept = [*kept, *events[-3:]] if swing.after in (0, 1) else kept
    runs = groupby(events, key=kept.__contains__)
    return " … ".join(" ".join(event.text for event in run) for is_kept, run in runs if is_kept)


def _thinking(history: MatchHistory, names: Sequence[str], undone: bool) -> Figure:
    seconds: dict[tuple[int, bool], list[float]] = defaultdict(list)
    for choice in history.choices:
        if choice.thinking_ms is not None and history.counts(choice.commit, undone):
            seconds[choice.taken.seat, bool(choice.taken.bot)].append(choice.thinking_ms / 1000)

    def name(seat: int, bot: bool) -> str:
        was_a_persons = any(each.player for each in history.record.tenures_in_play() if each.seat == seat)
        return f"{names[seat]} (stand-in)" if bot and was_a_persons else names[seat]

    times = [Column(key, key.capitalize(), "seconds") for key in ("total", "median", "longest")]
    return Figure(
        "thinking",
        "Thinking time",
        "From being asked to answering.",
        [_SEAT, _NAME, Column("bot", "Bot"), Column("actions", "Actions"), *times],
        [
            {"seat": seat, "name": name(seat, bot), "bot": bot, "actions": len(own)}
            | {"total": rounded(sum(own)), "median": rounded(median(own)), "longest": max(own)}
            for (seat, bot), own in sorted(seconds.items())
        ],
        Plot("bars", "{name}", "total"),
    )


def _undos(history: MatchHistory, names: Sequence[str]) -> Figure:
    def row(seat: int) -> Row:
        rewinds = [isinstance(undo, Rewound) for undo in history.undos if undo.seat == seat]
        lost = sum(
            each.taken.seat == seat and each.commit.version in history.undone for each in history.choices
        )
        counts = {"rewinds": rewinds.count(True), "retractions": rewinds.count(False), "undone": lost}
        return {"seat": seat, "name": names[seat]} | counts

    return Figure(
        "undos",
        "Undos",
        "How often each player went back or redid, and how many of their actions no longer stand.",
        [
            _SEAT,
            _NAME,
            Column("rewinds", "Undos and redos"),
            Column("retractions", "Taken back while others chose"),
            Column("undone", "Actions undone"),
        ],
        [row(seat) for seat in range(len(names))],
    )

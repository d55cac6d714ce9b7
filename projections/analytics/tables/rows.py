"""A match as rows of the tables, in JSON Lines for DuckDB to read."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct, defstruct
from msgspec.structs import astuple

from domain.codec import to_data
from domain.contract.event import Viewer
from domain.match.outcome import company, sitters, was_played_out, why_unrated
from domain.match.secrecy import event_for
from projections.analytics.match_history import MatchHistory
from projections.analytics.tables.schema import TABLES, omits_defaults

Source = Literal["played", "imported", "simulated"]

# Each takes its table's columns in order. Times are milliseconds, as in the log.
_Event, _Action, _Die, _Seat, _Match = (
    defstruct(name, list(columns), gc=False) for name, columns in TABLES.items()
)


_encoder = msgspec.json.Encoder(enc_hook=to_data)


class Rows(NamedTuple):
    match_id: str
    finished: bool
    events: int
    tables: dict[str, bytes]


def rows_of(history: MatchHistory, has_secrets: bool, simulated: bool = False) -> Rows:
    """Of a running match, only what a spectator may see."""
    record = history.record
    finished = record.status == "finished"
    viewer = Viewer(all_open=finished or not has_secrets)
    tables = {
        "events": _events(history, viewer),
        "actions": _actions(history, viewer, simulated),
        "dice": _dice(history, viewer),
        "seats": _seats(history),
        "matches": [
            _match(history, "simulated" if simulated else "imported" if history.record.imported else "played")
        ],
    }
    encoded = {name: _encoder.encode_lines(rows) for name, rows in tables.items()}
    return Rows(record.id, finished, record.version, encoded)


def _events(history: MatchHistory, viewer: Viewer) -> Iterator[Any]:
    match_id, game = history.record.id, history.record.terms.game
    for commit in history.commits:
        version, time, inherited = commit.version, commit.time, commit.inherited
        undone = version in history.undone
        seen = commit.events if viewer.all_open else [event_for(viewer, event) for event in commit.events]
        for seq, event in enumerate(seen, commit.first):
            kind, seat = type(event), getattr(event, "seat", None)
            data = _with_defaults(event) if omits_defaults(kind) else event
            yield _Event(match_id, seq, undone, inherited, game, kind.__name__, version, time, seat, data)


def _with_defaults(value: object) -> object:
    """A field that the log leaves out for being at its default still has that value in a table."""
    match value:
        case Struct(__struct_config__=config) if not config.array_like:
            tag = {config.tag_field: config.tag} if config.tag_field else {}
            return tag | dict(
                zip(value.__struct_encode_fields__, map(_with_defaults, astuple(value)), strict=True)
            )
        case dict():
            return {key: _with_defaults(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_with_defaults, value))
    return value


def _actions(history: MatchHistory, viewer: Viewer, simulated: bool) -> Iterator[Any]:
    match_id, game = history.record.id, history.record.terms.game
    for commit, taken, player, thinking_ms in history.choices:
        if viewer.all_open or event_for(viewer, taken) is taken:
            key = match_id, commit.first, commit.version in history.undone, commit.inherited, game
            thought = None if simulated else thinking_ms
            yield _Action(*key, taken.seat, taken.action["type"], taken.label, player, taken.bot, thought)


def _dice(history: MatchHistory, viewer: Viewer) -> Iterator[Any]:
    match_id, game = history.record.id, history.record.terms.game
    for commit, dice, faces in history.rolls:
        if viewer.all_open or event_for(viewer, commit.events[0]) is commit.events[0]:
            key = match_id, commit.first, commit.version in history.undone, commit.inherited, game
            for face in faces:
                yield _Die(*key, dice.seat, dice.purpose, dice.sides, face)


def _seats(history: MatchHistory) -> Iterator[Any]:
    record, result = history.record, history.record.result if was_played_out(history.record) else None
    for number, (seat, sitter) in enumerate(zip(record.seats, sitters(history.record), strict=True)):
        score, won = (result.scores[number], number in result.winners) if result else (None, None)
        yield _Seat(record.id, number, seat.player, sitter, seat.resigned, score, won)


def _match(history: MatchHistory, source: Source) -> Any:
    record, terms = history.record, history.record.terms
    return _Match(
        match_id=record.id,
        game=terms.game,
        players=terms.players,
        status=record.status,
        source=source,
        company=company(history.record),
        visibility=terms.visibility,
        undo=terms.undo,
        parent=terms.parent and terms.parent.id,
        content=terms.content,
        options=terms.options,
        created=record.created,
        started=history.record.started,
        ended=record.updated if record.result else None,
        ending=record.result and record.result.reason,
        rated=not why_unrated(history.record),
        events=record.version,
    )

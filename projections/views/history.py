"""The history: every event in a plain sentence, as one viewer may see it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import islice, takewhile
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.codec import to_data
from domain.contract.event import Notice, Viewer
from domain.contract.refusal import RulesError
from domain.match import secrecy
from domain.match.actors import actor_of
from domain.match.commit import Commit
from domain.match.engine_events import MatchFinished, MatchStarted, SeatTaken
from domain.match.match import rules_guard
from domain.match.record import Waits
from domain.match.table_events import NEWCOMER, SeatHandedOver
from domain.match.undo import is_decision
from domain.memo import Memo
from events.log.envelope import Entry
from events.log.event_types import Unreadable
from events.store import clock
from projections.render.wording import Wording, isolated
from projections.views.inherited import wording_at
from projections.views.reading import Reading
from projections.views.undo_words import UNDO_EVENTS, undo_sentence

_BOOKKEEPING = {"ActionTaken", "ActionHidden", "ChanceResolved", "Hidden"}
_NO_WAITS = Waits()
_TEXT_MARK = b"{text:"

ResultT = TypeVar("ResultT")


class Actor(Struct, frozen=True):
    """Who gave a command. `player` is null for a bot, and for a player of another server."""

    player: str | None
    name: str
    bot: str | None
    order: bool = False
    """Whether a standing order gave it."""


class MatchEvent(Struct, frozen=True):
    seq: int
    type: str
    time: str
    seat: int | None
    data: dict[str, Any]
    text: str
    undone: bool
    decision: bool
    inherited: bool
    hash: str
    by: Actor | None
    """Null for chance, a clock and the server."""


class EventPage(Struct, frozen=True):
    events: list[MatchEvent]
    next: int | None


@dataclass(frozen=True, eq=False)
class Move:
    """The events of one command. Viewers who see the same share one."""

    events: list[MatchEvent]
    names: tuple[str, ...]
    """Of those who then held the seats. Not a `Wording`: a move is cached, and would keep erased text."""
    unreadable: frozenset[int] = frozenset()
    """The seqs of those that have no sentence, for want of their game."""
    notices: Sequence[Notice[Any]] = ()
    """Each event as the viewer sees it."""
    waits: Waits = _NO_WAITS
    derived: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def version(self) -> int:
        return self.events[-1].seq

    @cached_property
    def undone(self) -> bool:
        return self.events[-1].undone

    @cached_property
    def effects(self) -> list[MatchEvent]:
        """The events worth showing: the command's effects or, if none is visible, the action or roll."""
        effects = [
            event
            for event in self.events
            if event.type not in _BOOKKEEPING and event.seq not in self.unreadable
        ]
        if self.events[0].type == "RewindVoted" and len(effects) > 1:
            # What the vote led to says who voted, and how.
            return effects[1:]
        return effects or [event for event in self.events[:1] if event.type != "Hidden"]


def once_a_move(derive: Callable[..., ResultT]) -> Callable[..., ResultT]:
    """For `derive(reading, move, ...)`, if it takes from the reading only the game and the names."""

    @wraps(derive)
    def kept(reading: Reading, move: Move, *more: Hashable) -> ResultT:
        if (found := move.derived.get(key := (derive, *more))) is None:
            found = move.derived[key] = derive(reading, move, *more)
        return found

    return kept


def _sentence(reading: Reading, wording: Wording, commit: Commit, notice: Notice[Any]) -> str:
    if isinstance(notice, UNDO_EVENTS):
        return wording.fill(undo_sentence(reading.loaded, commit, notice))
    if isinstance(notice, SeatHandedOver) and notice.player:
        start, _, end = notice.sentence(None).rpartition(NEWCOMER)
        return f"{wording.fill(start)}{isolated(wording.name_of(notice.player))}{end}"
    if isinstance(notice, MatchStarted) and reading.record.terms.inherits_play and not commit.inherited:
        is_fork = reading.record.terms.parent
        return "Play goes on from here, in a new match." if is_fork else "The position is set. Play begins."
    if isinstance(notice, MatchFinished):
        # The record has the winner of an old match that stored none, and names them as they are now.
        notice, wording = replace(notice, result=reading.record.result or notice.result), reading.wording
    try:
        with rules_guard(reading.record.id):
            match = reading.loaded.match
            text = notice.sentence(None if match.missing else match.game.content)
    except RulesError:
        return f"{type(notice).__name__}."
    return wording.fill(text)


def _actor(reading: Reading, wording: Wording, commit: Commit) -> Actor | None:
    if (action := commit.action) and action.bot:
        return Actor(None, wording.plain_names[action.seat] or "", action.bot)
    player = actor_of(reading.record, commit)
    return (
        Actor(
            None if reading.record.imported else player,
            reading.wording.name_of(player),
            None,
            bool(action and action.order),
        )
        if player
        else None
    )


def moves_in(reading: Reading, entries: Iterable[tuple[Entry, Commit]]) -> Iterator[Move]:
    return (_move(reading, entry, commit, _notices(reading, commit)) for entry, commit in entries)


_tellings = Memo[Hashable, object](2000)
_moves = Memo[tuple[object, int, bool, int | None], Move](10_000)


def shared_moves(reading: Reading, entries: Iterable[tuple[Entry, Commit]]) -> Iterator[Move]:
    """As `moves_in`, for the moves that pages tell again and again. Each is put into words once."""
    record, viewer, given = reading.record, reading.viewer, reading.wording.given
    told_with = reading.loaded.history, given, record.seats, record.tenures, record.result, viewer.all_open
    telling = _tellings[told_with] or _tellings.keep(told_with, object())
    seat, named = -1 if viewer.seat is None else viewer.seat, {None, *(player for player, _ in given[1])}
    for entry, commit in entries:
        key = telling, entry.version, bool(record.undone) and record.is_undone(entry.version)
        if not (move := _moves[*key, None] or _moves[*key, seat]):
            move = _move(reading, entry, commit, notices := _notices(reading, commit))
            # Typed text and other people's names may be erased without a change to the key.
            if commit.by in named and not (commit.inherited or _TEXT_MARK in b"".join(entry.bodies)):
                _moves.keep((*key, None if _all_see(reading, commit, notices) else seat), move)
        yield move


def _all_see(reading: Reading, commit: Commit, notices: Sequence[Notice[Any]]) -> bool:
    """Whether every seat, and a spectator, is told the same."""
    others = (Viewer(seat) for seat in (None, *range(len(reading.record.seats))))
    return reading.viewer.all_open or all(
        secrecy.event_for(other, event) is notice
        for other in others
        for event, notice in zip(commit.events, notices, strict=True)
    )


def _notices(reading: Reading, commit: Commit) -> list[Notice[Any]]:
    return [secrecy.event_for(reading.viewer, event) for event in commit.events]


def _move(reading: Reading, entry: Entry, commit: Commit, notices: Sequence[Notice[Any]]) -> Move:
    # A fork can go back to before its own start, but its players stay seated.
    undone = reading.record.is_undone(entry.version) and not isinstance(commit.events[0], SeatTaken)
    time, wording = clock.iso(commit.time), wording_at(reading, commit)
    by = _actor(reading, wording, commit)
    return Move(
        [
            MatchEvent(
                seq=seq,
                type=notice.stored_as if isinstance(notice, Unreadable) else type(notice).__name__,
                time=time,
                seat=getattr(notice, "seat", None),
                data=notice.data if isinstance(notice, Unreadable) else to_data(notice),
                text=_sentence(reading, wording, commit, notice),
                undone=undone,
                decision=seq == entry.version and is_decision(commit),
                inherited=commit.inherited,
                hash=entry.hashes[seq - commit.first],
                by=by,
            )
            for seq, notice in enumerate(notices, commit.first)
        ],
        wording.names,
        frozenset(seq for seq, event in enumerate(commit.events, commit.first) if type(event) is Unreadable),
        notices,
        commit.waits,
    )


def entries_after(reading: Reading, after: int) -> Iterator[Entry]:
    """Stops at the reading's version, since its secrecy and undone marks hold only that far."""
    version = reading.record.version
    entries = reading.loaded.history.entries(after + 1) if after < version else ()
    return takewhile(lambda entry: entry.version <= version, entries)


def events_after(reading: Reading, after: int) -> Iterator[MatchEvent]:
    moves = moves_in(reading, reading.loaded.since(after + 1))
    return (event for move in moves for event in move.events if event.seq > after)


def event_page(reading: Reading, after: int, limit: int) -> EventPage:
    events = list(islice(events_after(reading, after), limit))
    more = events and events[-1].seq < reading.record.version
    return EventPage(events, events[-1].seq if more else None)


def latest_moves(reading: Reading, count: int, up_to: int | None = None) -> list[Move]:
    """Latest first."""
    entries = reading.loaded.backwards(up_to or reading.record.version, page=count)
    return list(shared_moves(reading, islice(entries, count)))


def neighbours(reading: Reading, version: int) -> tuple[int | None, int | None]:
    """The positions before and after a version in a replay, which passes over undone play."""

    def first_stop(commits: Iterable[Commit]) -> int | None:
        stops = (c.version for c in commits if c.is_play and is_decision(c))
        return next((stop for stop in stops if not reading.record.is_undone(stop)), None)

    history, last = reading.loaded.history, reading.record.version
    later = (commit for _, commit in reading.loaded.since(version + 1))
    return first_stop(history.backwards(version - 1)), first_stop(later) or (last if version < last else None)

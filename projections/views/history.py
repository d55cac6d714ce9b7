"""The history: every event in a plain sentence, as one viewer may see it."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

from msgspec import Struct

from domain.codec import to_data
from domain.contract.event import Notice
from domain.contract.refusal import RulesError
from domain.match import secrecy
from domain.match.commit import Commit
from domain.match.match import rules_guard
from domain.match.undo import is_decision
from events.log.envelope import Entry
from events.log.event_types import Unreadable
from events.store import clock
from projections.views.reading import Reading

_BOOKKEEPING = {"ActionTaken", "ActionHidden", "ChanceResolved", "Hidden"}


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


class EventPage(Struct, frozen=True):
    events: list[MatchEvent]
    next: int | None


class Move(Struct, frozen=True):
    """The events of one command."""

    events: list[MatchEvent]
    unreadable: frozenset[int] = frozenset()
    """The seqs of those that have no sentence, for want of their game."""

    @property
    def version(self) -> int:
        return self.events[-1].seq

    @property
    def undone(self) -> bool:
        return self.events[-1].undone

    @property
    def effects(self) -> list[MatchEvent]:
        """The events worth showing: the command's effects or, if none is visible, the action or roll."""
        effects = [
            event
            for event in self.events
            if event.type not in _BOOKKEEPING and event.seq not in self.unreadable
        ]
        return effects or [event for event in self.events[:1] if event.type != "Hidden"]


def sentence(reading: Reading, notice: Notice[Any]) -> str:
    try:
        with rules_guard(reading.record.id):
            match = reading.loaded.match
            text = notice.sentence(None if match.missing else match.game.content)
    except RulesError:
        return f"{type(notice).__name__}."
    return reading.wording.fill(text)


def sentences(reading: Reading, commit: Commit) -> list[str]:
    return [sentence(reading, secrecy.event_for(reading.viewer, event)) for event in commit.events]


def moves_in(reading: Reading, entries: Iterable[tuple[Entry, Commit]]) -> Iterator[Move]:
    for entry, commit in entries:
        time, undone = clock.iso(commit.time), reading.record.is_undone(commit.version)
        notices = (secrecy.event_for(reading.viewer, event) for event in commit.events)
        yield Move(
            [
                MatchEvent(
                    seq=seq,
                    type=notice.stored_as if isinstance(notice, Unreadable) else type(notice).__name__,
                    time=time,
                    seat=getattr(notice, "seat", None),
                    data=notice.data if isinstance(notice, Unreadable) else to_data(notice),
                    text=sentence(reading, notice),
                    undone=undone,
                    decision=seq == commit.version and is_decision(commit),
                    inherited=commit.inherited,
                    hash=entry.hashes[seq - commit.first],
                )
                for seq, notice in enumerate(notices, commit.first)
            ],
            frozenset(
                seq for seq, event in enumerate(commit.events, commit.first) if type(event) is Unreadable
            ),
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
    entries = reading.loaded.history.log.backwards(
        reading.record.id, up_to or reading.record.version, page=count
    )
    return list(moves_in(reading, reading.loaded.history.decoded(islice(entries, count))))


def neighbours(reading: Reading, version: int) -> tuple[int | None, int | None]:
    """The positions before and after a version in a replay, which passes over undone play."""

    def first_stop(commits: Iterable[Commit]) -> int | None:
        stops = (c.version for c in commits if c.is_play and is_decision(c))
        return next((stop for stop in stops if not reading.record.is_undone(stop)), None)

    history, last = reading.loaded.history, reading.record.version
    later = (commit for _, commit in reading.loaded.since(version + 1))
    return first_stop(history.backwards(version - 1)), first_stop(later) or (last if version < last else None)

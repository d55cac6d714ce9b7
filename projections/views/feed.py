"""The feed that programs follow: the events of every public match, and of the caller's own."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from threading import Lock

from cachetools import LRUCache, cachedmethod
from msgspec import Struct
from msgspec.structs import asdict

from domain.contract.refusal import NotFound
from domain.match.ranking import starters
from domain.match.record import MatchRecord
from events.log.damage import Damaged
from events.log.feed import Pointer, read_pointers
from events.log.live import EVERY_MATCH
from events.store.store import Store
from projections.views.feed_cursor import Cursor, check_not_trimmed, read_cursor
from projections.views.history import MatchEvent, events_after
from projections.views.reading import MatchReader, Reading

_POINTERS_A_PARTITION = 25
_LONGEST_SEARCH_SECONDS = 5
_PAUSE_SECONDS = 0.1
_MATCHES_REMEMBERED = 50_000


class FeedEvent(MatchEvent, frozen=True):
    match: str
    game: str


class FeedPage(Struct, frozen=True):
    events: list[FeedEvent]
    next: str
    more: bool
    """Whether to ask again at once."""


class Feed:
    def __init__(self, store: Store, reader: MatchReader) -> None:
        self._store, self._reader = store, reader
        self._is_public_by_id, self._lock = LRUCache[str, bool](_MATCHES_REMEMBERED), Lock()

    def read(self, player: str | None, after: str | None, limit: int, wait: float = 0) -> FeedPage:
        cursor, until = read_cursor(self._store, after), time.monotonic() + wait
        with self._reader.subscriber.watch(EVERY_MATCH) as subscription:
            events, more = self._page(player, cursor, limit)
            while not events and time.monotonic() < until:
                if more or subscription.wait(until - time.monotonic()):
                    # Each move on the server wakes it, though most may be of no match that it may see.
                    time.sleep(_PAUSE_SECONDS)
                    events, more = self._page(player, cursor, limit)
        return FeedPage(events, cursor.as_text(), more)

    def _page(self, player: str | None, cursor: Cursor, limit: int) -> tuple[list[FeedEvent], bool]:
        """Moves the cursor past what it returns."""
        events, until = list[FeedEvent](), time.monotonic() + _LONGEST_SEARCH_SECONDS
        while pointers := self._pointers_after(cursor):
            readings: dict[str, Reading | None] = {}
            for pointer in pointers:
                if pointer.match not in readings:
                    readings[pointer.match] = self._reading(player, pointer.match)
                    time.sleep(0)  # Lets a web worker answer others.
                reading, room = readings[pointer.match], limit - len(events)
                told = (
                    _events_of(reading, pointer, cursor.within.get(pointer.partition, 0)) if reading else ()
                )
                found: list[FeedEvent] = []
                with suppress(Damaged):
                    found = list(islice(told, room + 1))
                events += found[:room]
                if len(found) > room:
                    cursor.within |= {pointer.partition: events[-1].seq} if room else {}
                    return events, True
                cursor.within.pop(pointer.partition, None)
                cursor.passed[pointer.partition] = pointer.id
                if time.monotonic() > until:
                    return events, True
        return events, False

    def _pointers_after(self, cursor: Cursor) -> list[Pointer]:
        pointers = read_pointers(self._store, cursor.checkpoints(), _POINTERS_A_PARTITION)
        check_not_trimmed(self._store, cursor)
        return pointers

    def _reading(self, player: str | None, match_id: str) -> Reading | None:
        # A failover can lose a match, and a damaged one is set aside.
        with suppress(NotFound, Damaged):
            if player or self._is_public(match_id):
                reading = self._reader.read(match_id, player)
                return reading if _shown_from(reading.record, player) is not None else None
        return None

    @cachedmethod(
        lambda self: self._is_public_by_id, key=lambda _, match_id: match_id, lock=lambda self: self._lock
    )
    def _is_public(self, match_id: str) -> bool:
        return self._reader.loader.blank(match_id).record.terms.visibility == "public"


def _shown_from(record: MatchRecord, player: str | None) -> int | None:
    """The version at which the match comes into this player's feed, with all that went before."""
    if record.terms.visibility == "public" or (player and player in (record.terms.host, *record.terms.held)):
        return None if record.imported else 1
    # Not before the start, since until then one can leave a seat and lose sight of the match.
    own = [each.since for each in record.tenures_in_play() if player and each.player == player]
    if record.imported or not own or record.started is None:
        return None
    return max(own[0], *(each.since for each in starters(record)))


def _events_of(reading: Reading, pointer: Pointer, given: int) -> Iterator[FeedEvent]:
    shown_from = _shown_from(reading.record, reading.player) or 1
    if pointer.version >= shown_from:
        after = max(given, 0 if pointer.first <= shown_from else pointer.first - 1)
        for event in takewhile(lambda event: event.seq <= pointer.version, events_after(reading, after)):
            yield FeedEvent(**asdict(event), match=pointer.match, game=reading.record.terms.game)

"""A match's events as Server-Sent Events."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from flask import Response, request

from api.streams.few_at_once import opening
from api.streams.response import event_stream
from api.streams.stream import STILL_HERE, Update
from api.v1 import schemas
from api.v1.queries import reading
from api.v1.routing import Routes
from domain.codec import to_json
from domain.contract.refusal import InvalidRequest
from projections.views.board import match_view
from projections.views.history import events_after
from projections.views.reading import Reading

routes = Routes("stream", __name__, description="Following a match live")

_EVENT_ID = re.compile(r"([0-9]{1,15})(?:-([0-9a-f]{64}))?")
_MOST_BYTES = 2**16


@routes.endpoint_for(
    "GET /matches/<match_id>/stream", "text/event-stream", query=schemas.StreamQuery, statuses=(200, 204)
)
def stream(match_id: str, seat: int | None, after: int, hash: str | None, view: bool) -> Response:
    """Follow a match

    Each event has its `seq` as its id, and `Last-Event-ID` resumes with no gap. The stream ends with the
    match; after that the answer is 204, which tells a browser not to connect again.

    After a restore from a backup, the log may lack the last event that you had. The stream then starts
    again from event 1. So that it can tell, ids from the restore on are `SEQ-HASH`. With `after`, send that
    event's `hash`.
    """
    with opening():
        now = reading(match_id, seat)
    if resumed := request.headers.get("Last-Event-ID"):
        after, hash = _resumed_from(now, resumed, after, hash)
    if (resumed or hash) and not now.loaded.holds(after, hash):
        after, hash = 0, None
    if now.record.status == "finished" and after >= now.record.version:
        return Response(status=204)
    return event_stream(now, _Events(after, hash, view))


def _resumed_from(now: Reading, event_id: str, after: int, after_hash: str | None) -> tuple[int, str | None]:
    found = _EVENT_ID.fullmatch(event_id)
    if not found:
        raise InvalidRequest("Last-Event-ID must be the id of an event.")
    seq = int(found[1])
    # A browser connects again to the same address, whose hash is that of an earlier event.
    event_hash = found[2] or (after_hash if after == seq or not after else None)
    was_lost = not event_hash and _id_has_hash(now, seq)
    return (0, None) if was_lost else (seq, event_hash)


def _id_has_hash(now: Reading, seq: int) -> bool:
    restored = now.record.restored
    return restored is not None and seq >= restored.since


@dataclass(slots=True)
class _Events:
    after: int
    last_hash: str | None
    with_view: bool

    def messages(self, now: Reading, update: Update) -> Iterator[bytes]:
        if self.last_hash and not now.loaded.holds(self.after, self.last_hash):
            self.after = 0
        if now.record.version > self.after:
            yield from _news(now, self.after, self.with_view, update.made)
        else:
            yield STILL_HERE
        if now.record.version >= self.after:
            self.after, self.last_hash = now.record.version, now.loaded.hash

    def heartbeat(self) -> bytes:
        return STILL_HERE

    def is_done(self, now: Reading) -> bool:
        return now.record.status == "finished"

    def close(self) -> None:
        pass


def _news(now: Reading, after: int, with_view: bool, made: dict[Hashable, bytes]) -> Iterator[bytes]:
    """Streams that are told the same share the bytes, unless there are too many for one message."""
    told_to = after, None if now.viewer.all_open else now.viewer
    if not (events := made.get(told_to)):
        chunk, is_whole = bytearray(), True
        for event in events_after(now, after):
            if len(chunk) > _MOST_BYTES:
                yield bytes(chunk)
                chunk, is_whole = bytearray(), False
            event_id = f"{event.seq}-{event.hash}" if _id_has_hash(now, event.seq) else str(event.seq)
            chunk += b"id: %s\ndata: %s\n\n" % (event_id.encode(), to_json(event))
        events = bytes(chunk)
        if is_whole:
            made[told_to] = events
    seen_by = now.player, now.viewer
    if with_view and seen_by not in made:
        made[seen_by] = b"event: view\ndata: %s\n\n" % to_json(match_view(now))
    yield events + made[seen_by] if with_view else events

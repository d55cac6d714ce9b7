"""A match's events as Server-Sent Events."""

import re
from collections.abc import Iterator

from flask import Response, request

from api.event_stream import event_stream, opening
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
    return event_stream(now, lambda readings: _follow(readings, after, hash, view))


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


def _follow(
    readings: Iterator[Reading], after: int, last_hash: str | None, with_view: bool
) -> Iterator[bytes]:
    for now in readings:
        if last_hash and not now.loaded.holds(after, last_hash):
            after = 0
        if now.record.version > after:
            yield from _news(now, after, with_view)
        else:
            yield b": still here\n\n"
        if now.record.version >= after:
            after, last_hash = now.record.version, now.loaded.hash
        if now.record.status == "finished":
            return


def _news(now: Reading, after: int, with_view: bool) -> Iterator[bytes]:
    chunk = bytearray()
    for event in events_after(now, after):
        event_id = f"{event.seq}-{event.hash}" if _id_has_hash(now, event.seq) else str(event.seq)
        chunk += b"id: %s\ndata: %s\n\n" % (event_id.encode(), to_json(event))
        if len(chunk) > 2**16:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk) + (b"event: view\ndata: %s\n\n" % to_json(match_view(now)) if with_view else b"")

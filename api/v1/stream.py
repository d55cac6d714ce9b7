"""A match's events as Server-Sent Events."""

from collections.abc import Iterator

from flask import Response, request

from api.event_stream import event_stream
from api.v1 import schemas
from api.v1.queries import reading
from api.v1.routing import Routes
from domain.codec import to_json
from domain.contract.refusal import InvalidRequest
from projections.views.board import match_view
from projections.views.history import events_after
from projections.views.reading import Reading

routes = Routes("stream", __name__, description="Following a match live")


@routes.endpoint_for(
    "GET /matches/<match_id>/stream", "text/event-stream", query=schemas.StreamQuery, statuses=(200, 204)
)
def stream(match_id: str, seat: int | None, after: int, hash: str | None, view: bool) -> Response:
    """Follow a match

    Each event has its `seq` as its id, and `Last-Event-ID` resumes with no gap. The stream ends with the
    match; after that the answer is 204, which tells a browser not to connect again.

    After a restore from a backup, the log may lack the last event that you had. The stream then starts
    again from event 1. Send that event's `seq` as `after`, with its `hash`, or this is noticed only
    while the log is shorter.
    """
    now = reading(match_id, seat)
    is_lost = bool(hash) and not now.loaded.holds(after, hash)
    if resumed := request.headers.get("Last-Event-ID"):
        if not (resumed.isascii() and resumed.isdigit() and len(resumed) < 16):
            raise InvalidRequest("Last-Event-ID must be the seq of an event.")
        # A browser reconnects to the same address, so `hash` is still that of the event `after`.
        after, hash = int(resumed), None
        is_lost = is_lost or not now.loaded.holds(after, None)
    if is_lost:
        after, hash = 0, None
    if now.record.status == "finished" and after >= now.record.version:
        return Response(status=204)
    return event_stream(now, lambda readings: _follow(readings, after, hash, view))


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
        chunk += b"id: %d\ndata: %s\n\n" % (event.seq, to_json(event))
        if len(chunk) > 2**16:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk) + (b"event: view\ndata: %s\n\n" % to_json(match_view(now)) if with_view else b"")

"""Answers the request for a stream, and then hands its socket to the gateway."""

import errno
import socket
from collections.abc import Iterator

from flask import Response, request

from api.auth import address, caller_token_id
from api.services import services
from api.streams.connection import GZIP_HEADER, Connection, deflated
from api.streams.few_at_once import opening
from api.streams.stream import SHARE, Follower, Stream
from domain.contract.refusal import Busy, TooMany
from projections.views.reading import Reading

MAX_STREAMS_A_PLAYER = 100
MAX_STREAMS_AN_ADDRESS = 400
"""For visitors with no token. A class of 40 that shares an address has ten each."""
MAX_STREAMS_A_PROCESS = 50_000
"""Each is an open file, and requests need some too."""

# A closed stream is noticed at its next heartbeat, so a retry may succeed after this long.
_RETRY_SECONDS = 15
_FIRST = b"retry: 1000\n\n"


def event_stream(start: Reading, follower: Follower, is_page: bool = False) -> Response:
    gateway, player, token, environ = services().gateway, start.player, caller_token_id(), request.environ
    whose, is_gzipped = player or f"address {address()}", is_page and bool(request.accept_encodings["gzip"])
    has_hand = start.viewer.seat is not None and not start.viewer.all_open
    shows_more = is_page or has_hand or start.record.terms.visibility == "private"
    is_handed_over = False

    def hand_over(own: socket.socket, is_chunked: bool) -> None:
        nonlocal is_handed_over
        is_handed_over, connection = True, Connection(own, is_chunked, is_gzipped, _FIRST)
        seat, share = start.viewer.seat, environ.get(SHARE)
        gateway.add(
            Stream(start.record.id, player, seat, token, shows_more, release, follower, connection, share)
        )

    def body() -> Iterator[bytes]:
        yield GZIP_HEADER + deflated(_FIRST) if is_gzipped else _FIRST
        if served_on := environ.get("gunicorn.socket"):
            hand_over(served_on.dup(), is_chunked=environ["SERVER_PROTOCOL"] != "HTTP/1.0")
            # gunicorn then closes its copy of the socket, and writes nothing more.
            raise BrokenPipeError(errno.EPIPE, "The gateway has the stream.")
        near, far = socket.socketpair()
        hand_over(far, is_chunked=False)
        try:
            while received := near.recv(2**16):
                yield received
        finally:
            near.close()
            release()
            gateway.look_for_hang_ups(start.record.id)

    _check_room(player, whose)
    release = gateway.count(whose)
    # The header stops nginx from holding events back.
    response = Response(body(), content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
    if is_gzipped:
        response.content_encoding = "gzip"
    response.call_on_close(lambda: is_handed_over or release())
    return response


def _check_room(player: str | None, whose: str) -> None:
    gateway, limiter = services().gateway, services().limiter
    if gateway.open >= MAX_STREAMS_A_PROCESS:
        raise Busy("The server has as many streams open as it can hold. Try again.")
    if not limiter.is_on:
        return
    # The store's count covers every web process. This process's own is exact, even in a burst.
    everywhere = 0
    if player:
        with opening():
            everywhere = services().presence.streams_of(player)
    most = limiter.factor * (MAX_STREAMS_A_PLAYER if player else MAX_STREAMS_AN_ADDRESS)
    if max(everywhere, gateway.open_by[whose]) >= most:
        who = "A player" if player else "Visitors at one address"
        raise TooMany(f"{who} may have {most} streams open. Close one first.", _RETRY_SECONDS)

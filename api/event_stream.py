"""A match followed live, as Server-Sent Events."""

import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from threading import BoundedSemaphore, Lock, Timer

from flask import Response, request

from api.auth import address, caller_token_id
from api.request_counts import note_open_streams
from api.services import queries, services
from domain.contract.refusal import Refusal, TooMany
from events.store.connection import REDIS_ERRORS
from projections.views.reading import Reading

MAX_STREAMS_A_PLAYER = 100
MAX_STREAMS_AN_ADDRESS = 400
"""For visitors with no token. A class of 40 that shares an address has ten each."""

# A closed stream is noticed at its next heartbeat, so a retry may succeed after this long.
_RETRY_SECONDS = 15
_CHECK_SECONDS = 10

_LONGEST_OPENING_SECONDS = 1
_openings = BoundedSemaphore(8)

ToMessages = Callable[[Iterator[Reading]], Iterator[bytes]]


@contextmanager
def opening() -> Iterator[None]:
    """Around a new stream's reads, so that a burst leaves Redis's connections to other requests.

    One that is slow, as when the archive hangs, gives up its place and goes on.
    """
    once = Lock()

    def release() -> None:
        if once.acquire(blocking=False):
            _openings.release()

    _openings.acquire()
    (timer := Timer(_LONGEST_OPENING_SECONDS, release)).start()
    try:
        yield
    finally:
        timer.cancel()
        release()


def event_stream(start: Reading, to_messages: ToMessages, is_personal: bool = False) -> Response:
    """`to_messages` turns the match, each time that it may have changed, into messages."""
    player, connection = start.player, request.environ.get("gunicorn.socket")
    token, presence, players = caller_token_id(), services().presence, queries().players
    # Where a token shows more than a visitor may see, it is checked before every message.
    has_hand = start.viewer.seat is not None and not start.viewer.all_open
    shows_more = is_personal or has_hand or start.record.terms.visibility == "private"

    def readings() -> Iterator[Reading]:
        with ExitStack() as held:
            following = held.enter_context(closing(start.follow()))
            with opening():
                held.enter_context(presence.watching(player, start.record.id))
                first = next(following)
            last, checked = None, 0.0
            for reading in chain([first], following):
                # A revocation wakes the stream with no new event.
                is_new = reading is not last
                may_be_revoked = shows_more or (last and last.loaded.hash == reading.loaded.hash)
                if player and is_new and (may_be_revoked or time.monotonic() > checked + _CHECK_SECONDS):
                    checked = time.monotonic()
                    if not players.has_token(player, token):
                        return
                if _has_hung_up(connection):
                    return
                yield (last := reading)

    def body() -> Iterator[bytes]:
        yield b"retry: 1000\n\n"
        # If the right to watch goes, the stream ends, and the next connection is told why.
        try:
            with suppress(Refusal):
                yield from to_messages(readings())
        except REDIS_ERRORS:
            yield b": The server cannot use its store just now. Connect again.\nretry: 1000\n\n"

    # The header stops nginx from holding events back.
    response = Response(body(), content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
    return _admitted(response, player)


def _has_hung_up(connection: socket.socket | None) -> bool:
    """Checked by reading: a first write to a closed connection succeeds, and would hide the hang-up."""
    if connection is None:
        return False
    timeout = connection.gettimeout()
    connection.settimeout(0)
    try:
        return connection.recv(1, socket.MSG_PEEK) == b""
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    finally:
        connection.settimeout(timeout)


def _admitted(stream: Response, player: str | None) -> Response:
    """Counts the stream until it is closed, or refuses it."""
    limiter = services().limiter
    whose = player or f"address {address()}"
    if limiter.is_on:
        # The store's count covers every web process. This process's own is exact, even in a burst.
        everywhere = 0
        if player:
            with opening():
                everywhere = services().presence.streams_of(player)
        most = limiter.factor * (MAX_STREAMS_A_PLAYER if player else MAX_STREAMS_AN_ADDRESS)
        if max(everywhere, limiter.streams[whose]) >= most:
            who = "A player" if player else "Visitors at one address"
            raise TooMany(f"{who} may have {most} streams open. Close one first.", _RETRY_SECONDS)
    limiter.streams[whose] += 1
    note_open_streams(limiter.streams.total())

    @stream.call_on_close
    def release() -> None:
        limiter.streams[whose] -= 1
        if not limiter.streams[whose]:
            del limiter.streams[whose]
        note_open_streams(limiter.streams.total())

    return stream

"""How many streams one caller may hold open."""

from flask import Response, request

from api.metrics import OPEN_STREAMS
from api.services import services
from domain.contract.refusal import TooMany

MAX_STREAMS_A_PLAYER = 100
MAX_STREAMS_AN_ADDRESS = 400
"""For visitors with no token. A class of 40 that shares an address has ten each."""

# A closed stream is noticed at its next heartbeat, so a retry may succeed after this long.
_RETRY_SECONDS = 15


def admitted(stream: Response, player: str | None) -> Response:
    """Counts the stream until it is closed, or refuses it."""
    limiter = services().limiter
    whose = player or f"address {request.remote_addr}"
    if limiter.is_on:
        # The store's count covers every web process. This process's own is exact, even in a burst.
        everywhere = services().presence.streams_of(player) if player else 0
        most = MAX_STREAMS_A_PLAYER if player else MAX_STREAMS_AN_ADDRESS
        if max(everywhere, limiter.streams[whose]) >= most:
            who = "A player" if player else "Visitors at one address"
            raise TooMany(f"{who} may have {most} streams open. Close one first.", _RETRY_SECONDS)
    stream.call_on_close(limiter.hold_stream(whose))
    OPEN_STREAMS.inc()
    stream.call_on_close(OPEN_STREAMS.dec)
    return stream

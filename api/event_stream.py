"""A response of Server-Sent Events."""

from collections.abc import Iterator
from contextlib import suppress

from flask import Response
from redis import RedisError

from domain.refusal import Refusal


def event_stream(messages: Iterator[bytes]) -> Response:
    def body() -> Iterator[bytes]:
        yield b"retry: 1000\n\n"
        # If the store or the right to watch goes, the stream ends, and the next connection is told why.
        with suppress(RedisError, Refusal):
            yield from messages

    # The header stops nginx from holding events back.
    return Response(body(), content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

"""HTTP requests with retries. Every attempt at a command has the same Idempotency-Key."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import msgspec
import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, ProtocolError

from turnstream.terminal import as_text

# Every method may be repeated, since commands have keys. Jitter spreads clients out after a restart.
_RETRY = urllib3.Retry(
    total=None,
    allowed_methods=None,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=0.05,
    backoff_jitter=0.1,
    backoff_max=2,
)
# The server may hold a request for a view for 30 seconds, and a stream sends a heartbeat every 15.
_TIMEOUT = urllib3.Timeout(connect=5, read=45)
MAX_ANSWER_BYTES = 16 * 2**20
MAX_EXPORT_BYTES = 256 * 2**20
MAX_EVENT_BYTES = 2 * 2**20
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Refused(Exception):
    """A refusal that a retry would not change. `code` is stable, and `detail` is for the player."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status, self.code, self.detail = status, code, detail

    def __str__(self) -> str:
        return as_text(f"{self.detail} ({self.status} {self.code})")


class Unavailable(Exception):
    """No answer came in time. A command may have been stored even so: repeat it with this `key`."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


class _Problem(msgspec.Struct):
    code: str
    detail: str


class Answer(NamedTuple):
    response: urllib3.BaseHTTPResponse
    data: bytes
    """Empty for a stream, which is yet to be read."""


class Retries:
    """`urllib3.Retry`, limited by the seconds since the first failure and not by a count.

    The connection pool is not given it, as the pool retries by recursion and so cannot go on for an hour.
    """

    def __init__(self, patience: float, what: str, key: str | None = None) -> None:
        self._patience, self._what, self._key = patience, what, key
        self.reset()

    def reset(self) -> None:
        self._retry, self._deadline = _RETRY, math.inf

    def wait(self, cause: Exception, retry_after: float = 0) -> None:
        now, self._retry = time.monotonic(), self._retry.increment()
        self._deadline = min(self._deadline, now + self._patience)
        pause = retry_after + self._retry.get_backoff_time()
        if now + pause >= self._deadline:
            raise Unavailable(f"Gave up on {self._what}: {cause}", self._key) from cause
        time.sleep(pause)


class Transport:
    def __init__(self, url: str, patience: float) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
            raise ValueError(f"A server's address looks like http://127.0.0.1:8000, not {url!r}.")
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self.patience = patience
        self._pool = urllib3.PoolManager(maxsize=8, timeout=_TIMEOUT, retries=False)

    def close(self) -> None:
        self._pool.clear()

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, object],
        headers: Mapping[str, str],
        body: bytes | None = None,
        *,
        streamed: bool = False,
        most: int = MAX_ANSWER_BYTES,
    ) -> Answer:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        address = f"{self.url}/api/v1{path}{'?' if given else ''}{given}"
        retries = Retries(self.patience, f"{method} {address}", headers.get("Idempotency-Key"))
        while True:
            try:
                response = self._pool.request(
                    method, address, body=body, headers=headers, preload_content=False
                )
                if streamed and response.status == 200:
                    return Answer(response, b"")
                data = _whole(response, most if response.status < 300 else MAX_ANSWER_BYTES)
                # urllib3 reads a reply that is cut off in its headers as a complete one with no body.
                if not data and response.status != 204 and response.headers.get("Content-Length") != "0":
                    raise ProtocolError("The answer was cut short.")
                if response.status < 300:
                    return Answer(response, data)
                refusal = _refusal(response, data)
            except HTTPError as error:
                retries.wait(error)
                continue
            if not _RETRY.is_retry(method, response.status):
                raise refusal
            retries.wait(refusal, _retry_after(response))


def messages(response: urllib3.BaseHTTPResponse) -> Iterator[bytes | None]:
    """Each whole Server-Sent Event's data, or None for a heartbeat. One that is cut short is dropped."""
    rest = b""
    while chunk := response.read1(2**16):
        *whole, rest = (rest + chunk).split(b"\n\n")
        if max(map(len, [*whole, rest])) > MAX_EVENT_BYTES:
            raise _too_large(response, "An event", MAX_EVENT_BYTES)
        for message in whole:
            lines = message.split(b"\n")
            if data := [line.removeprefix(b"data:") for line in lines if line.startswith(b"data:")]:
                yield b"\n".join(data)
            elif message.startswith(b":"):
                yield None


def _whole(response: urllib3.BaseHTTPResponse, most: int) -> bytes:
    """`most` counts the bytes once they are unpacked."""
    data = bytearray()
    for chunk in response.stream(2**16):
        data += chunk
        if len(data) > most:
            response.close()
            response.release_conn()
            raise _too_large(response, "An answer", most)
    response.drain_conn()
    return bytes(data)


def _too_large(response: urllib3.BaseHTTPResponse, what: str, most: int) -> Refused:
    return Refused(response.status, "unexpected_answer", f"{what} may be at most {most // 2**20} MB.")


def _refusal(response: urllib3.BaseHTTPResponse, data: bytes) -> Refused:
    with suppress(*UNREADABLE):
        problem = msgspec.json.decode(data, type=_Problem)
        return Refused(response.status, problem.code, problem.detail)
    # A redirect is not followed, since the token would go with it.
    moved = response.get_redirect_location()
    detail = f"The server has moved to {moved}." if moved else "The answer did not come from Turnstream."
    return Refused(response.status, "unexpected_answer", detail)


def _retry_after(response: urllib3.BaseHTTPResponse) -> float:
    with suppress(InvalidHeader, ValueError, OverflowError):
        return _RETRY.get_retry_after(response) or 0
    return 0

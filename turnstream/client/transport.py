"""Requests that are sent again until they are answered. Every copy of a command has the same key."""

import random
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

import msgspec
import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, ProtocolError

_TEMPORARY = (429, 502, 503, 504)
# A view may be held for 30 seconds, and an idle stream speaks every 15.
_TIMEOUT = urllib3.Timeout(connect=5, read=45)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0


class Refused(Exception):
    """The server said no, and would say so again. `code` is stable, and `detail` is for the player."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status, self.code, self.detail = status, code, detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})"


class Unavailable(Exception):
    """No answer came in time. A command may have been stored even so: give it again with this `key`."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


class _Problem(msgspec.Struct):
    code: str
    detail: str


class Patience:
    """Pauses that grow, from a first failure until the time is up."""

    def __init__(self, seconds: float, what: str, key: str | None = None) -> None:
        self._seconds, self._what, self._key = seconds, what, key
        self.renew()

    def renew(self) -> None:
        self._deadline: float | None = None
        self._pause = _FIRST_PAUSE

    def wait(self, cause: Exception, at_least: float = 0) -> None:
        if self._deadline is None:
            self._deadline = time.monotonic() + self._seconds
        # The jitter keeps clients from all coming back at once after a restart.
        pause = at_least + self._pause * random.uniform(0.5, 1)
        if time.monotonic() + pause > self._deadline:
            raise Unavailable(f"Gave up on {self._what}: {cause}", self._key) from cause
        time.sleep(pause)
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)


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
    ) -> urllib3.BaseHTTPResponse:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        address = f"{self.url}/api/v1{path}{'?' if given else ''}{given}"
        patience = Patience(self.patience, f"{method} {address}", headers.get("Idempotency-Key"))
        while True:
            try:
                response = self._pool.request(
                    method, address, body=body, headers=headers, preload_content=not streamed
                )
                if response.status == 204 or (streamed and response.status == 200):
                    return response
                # A reply that is cut in its headers reads as a whole one with no body.
                if not response.data and response.headers.get("Content-Length") != "0":
                    raise ProtocolError("The answer was cut short.")
                if response.status < 300:
                    return response
                refusal = _refusal(response)
            except HTTPError as error:
                patience.wait(error)
                continue
            if response.status not in _TEMPORARY:
                raise refusal
            patience.wait(refusal, _retry_after(response))


def messages(response: urllib3.BaseHTTPResponse) -> Iterator[bytes | None]:
    """Each whole Server-Sent Event's data, or None for a heartbeat. One that is cut short is dropped."""
    rest = b""
    while chunk := response.read1(2**16):
        *whole, rest = (rest + chunk).split(b"\n\n")
        for message in whole:
            lines = message.split(b"\n")
            if data := [line.removeprefix(b"data:") for line in lines if line.startswith(b"data:")]:
                yield b"\n".join(data)
            elif message.startswith(b":"):
                yield None


def _refusal(response: urllib3.BaseHTTPResponse) -> Refused:
    with suppress(msgspec.DecodeError):
        problem = msgspec.json.decode(response.data, type=_Problem)
        return Refused(response.status, problem.code, problem.detail)
    # A redirect is not followed, since the token would go with it.
    moved = response.get_redirect_location()
    detail = f"The server has moved to {moved}." if moved else "The answer did not come from Turnstream."
    return Refused(response.status, "unexpected_answer", detail)


def _retry_after(response: urllib3.BaseHTTPResponse) -> float:
    with suppress(InvalidHeader):
        return urllib3.Retry().get_retry_after(response) or 0
    return 0

"""Keeps one address from slowing a web process for everyone else.

A request that computes slows all the others in its process. So the time is counted by address, and while
others are playing, the costliest address is served by a second process, which has a low priority.
"""

import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from api.streams.stream import SHARE
from domain.memo import Memo
from events.people.usage import network_of
from turnstream.launcher.cpu_meter import Meter, Share
from turnstream.launcher.low_priority import LowPriorityProcess
from turnstream.launcher.web import STREAM_PATHS
from turnstream.launcher.who_plays import WhoPlays

_MOST_SECONDS = 3.0
"""As the count fades, this is a tenth of the process's time."""
_FLOOD, _MOST_SECONDS_IN_A_FLOOD = 6, 0.5
"""With so many requests waiting, it is plain sooner that the address will pass its share."""
_ASSET = re.compile("^/static/|/art/")
"""A page asks for many at once."""
_SECONDS_APART, _MOST_WAITING, _REFUSAL_SECONDS = 0.005, 1000, 5
_LONGEST_TURN_SECONDS = 0.02
"""Enough for a request to begin computing. One that only waits must not hold up the next."""
_WAITS = re.compile(r"\b(wait|after)=")
_TOO_MANY = (
    b'{"type":"about:blank","title":"Too Many Requests","status":429,"code":"rate_limited",'
    b'"detail":"Too many requests are waiting from your address. Send fewer at once."}'
)


@dataclass(eq=False)
class _Address:
    name: str
    share: Share = field(default_factory=Share)
    door: threading.Lock = field(default_factory=threading.Lock)
    waiting: int = 0
    is_over: bool = False
    last_let_in: float = 0
    last_done: threading.Event | None = None


class CpuShares:
    """WSGI middleware."""

    def __init__(self, app: WSGIApplication, second: LowPriorityProcess, playing: WhoPlays) -> None:
        self._app, self._second, self.meter = app, second, Meter()
        self._addresses = Memo[str, _Address](20_000)
        self._playing = playing
        self._costliest = Share()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        name = network_of(environ.get("REMOTE_ADDR", ""))
        address = self._addresses[name] or self._addresses.keep(name, _Address(name))
        if environ["REQUEST_METHOD"] not in ("GET", "HEAD"):
            self._playing.note(name)
        is_shared = self._playing.other_than(name)
        if is_shared and not _ASSET.search(environ["PATH_INFO"]):
            if address.waiting >= _MOST_WAITING:
                # Answered at once, it would be sent again at once.
                time.sleep(_REFUSAL_SECONDS)
                start_response(
                    "429 Too Many Requests",
                    [("Content-Type", "application/problem+json"), ("Retry-After", "5")],
                )
                return [_TOO_MANY]
            self._let_in(address)
        if self._must_give_way(address) and self._second.await_start():
            return self._second.serve(environ, start_response, address.share.add)
        done = None
        if environ["PATH_INFO"].endswith(STREAM_PATHS):
            environ[SHARE] = _StreamsShare(self, address)
        # One that waits for a move would keep the next waiting too.
        elif is_shared and not _WAITS.search(environ.get("QUERY_STRING", "")):
            done = address.last_done = threading.Event()
        try:
            with self.meter.charging(address.share):
                body = self._app(environ, start_response)
        finally:
            if done:
                done.set()
        return body if environ["REQUEST_METHOD"] == "POST" else _Metered(body, self.meter, address.share)

    def _let_in(self, address: _Address) -> None:
        """One at a time, or a burst would all have begun before the first of it had been counted."""
        address.waiting += 1
        try:
            with address.door:
                if (early := address.last_let_in + _SECONDS_APART - time.monotonic()) > 0:
                    time.sleep(early)
                if address.last_done:
                    address.last_done.wait(_LONGEST_TURN_SECONDS)
                    address.last_done = None
                address.last_let_in = time.monotonic()
        finally:
            address.waiting -= 1

    def _must_give_way(self, address: _Address) -> bool:
        share, seconds = address.share, address.share.now()
        # One that has been moved stays so until it has calmed down.
        most = _MOST_SECONDS_IN_A_FLOOD if address.waiting >= _FLOOD or address.is_over else _MOST_SECONDS
        address.is_over = seconds >= most
        if not address.is_over or (share is not self._costliest and seconds < self._costliest.now()):
            return False
        self._costliest = share
        return self._playing.other_than(address.name)

    def must_end_stream(self, address: _Address) -> bool:
        return self._must_give_way(address) and self._second.may_start()


@dataclass(slots=True)
class _StreamsShare:
    shares: CpuShares
    address: _Address

    def charging(self) -> AbstractContextManager[object]:
        return self.shares.meter.charging(self.address.share)

    def must_end(self) -> bool:
        return self.shares.must_end_stream(self.address)


@dataclass
class _Metered:
    """A body that may be made as it is sent, such as an export."""

    body: Iterable[bytes]
    meter: Meter
    share: Share

    def __iter__(self) -> Iterator[bytes]:
        with self.meter.charging(self.share):
            yield from self.body

    def close(self) -> None:
        getattr(self.body, "close", lambda: None)()

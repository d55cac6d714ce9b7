"""A second copy of a web process, at a low priority, and how requests are passed to it.

Each request has a socket pair, one end of which is sent over the first. Both sides are this same program.
"""

import io
import os
import pickle
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from turnstream.launcher.cpu_meter import Meter, Share
from turnstream.launcher.supervisor import die_with_parent
from turnstream.settings import Settings

_SECONDS_BETWEEN_STARTS, _START_SECONDS = 60, 20
_ANSWER_SECONDS = 60
"""Longer than a long poll, and than the silence between a stream's heartbeats."""
_MOST_UNANSWERED = 1000
_STOPPED = (
    b'{"type":"about:blank","title":"Service Unavailable","status":503,"code":"busy",'
    b'"detail":"The process that had this request is stopped or too busy. Try again."}'
)


class LowPriorityProcess:
    """It is started when it is first needed, so most servers never run one."""

    def __init__(self, settings: Settings, most_body_bytes: int) -> None:
        self._settings, self._most_body_bytes = settings, most_body_bytes
        self._process: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._next_start, self._starting = 0.0, threading.Lock()
        self._sending, self._unanswered = threading.Lock(), 0

    def await_start(self) -> bool:
        """False if it cannot be started just now."""
        with self._starting:
            if self._process is None or self._process.poll() is not None:
                self._control = None
                if self.may_start():
                    self._next_start = time.monotonic() + _SECONDS_BETWEEN_STARTS
                    with suppress(OSError):
                        self._start()
        return self._control is not None

    def may_start(self) -> bool:
        return time.monotonic() > self._next_start

    def _start(self) -> None:
        own, its = socket.socketpair()
        with its:
            command = [
                sys.executable,
                "-P",
                "-m",
                "turnstream",
                "api",
                "--low-priority-on",
                str(its.fileno()),
            ]
            environment = (
                os.environ | self._settings.environment() | {"TURNSTREAM_COUNTS_WITH": str(os.getpid())}
            )
            self._process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                pass_fds=[its.fileno()],
                preexec_fn=die_with_parent,
            )
        own.settimeout(_START_SECONDS)
        # If it is too slow, the socket closes, and so it ends.
        with ExitStack() as unless_ready:
            if unless_ready.enter_context(own).recv(1):
                self._control, self._next_start = own, 0
                unless_ready.pop_all()

    def serve(
        self, environ: WSGIEnvironment, start_response: StartResponse, charge: Callable[[float], None]
    ) -> Iterable[bytes]:
        plain = {name: value for name, value in environ.items() if isinstance(value, str | bool)}
        request = pickle.dumps((plain, environ["wsgi.input"].read(self._most_body_bytes + 1)))
        own, its = socket.socketpair()
        with own, its:
            own.settimeout(_ANSWER_SECONDS)
            replies = own.makefile("rb")
            self._unanswered += 1
            try:
                self._hand_over(its)
                own.sendall(request)
                status, headers, seconds = pickle.load(replies)
            except (OSError, EOFError, pickle.UnpicklingError):
                replies.close()
                start_response(
                    "503 Service Unavailable",
                    [("Content-Type", "application/problem+json"), ("Retry-After", "1")],
                )
                return [_STOPPED]
            finally:
                self._unanswered -= 1
        charge(seconds)
        start_response(status, headers)
        return _chunks(replies)

    def _hand_over(self, end: socket.socket) -> None:
        if (
            not self._control
            or self._unanswered > _MOST_UNANSWERED
            or not self._sending.acquire(timeout=_ANSWER_SECONDS)
        ):
            raise TimeoutError
        try:
            with end:
                socket.send_fds(self._control, [b"r"], [end.fileno()])
        finally:
            self._sending.release()


def _chunks(replies: io.BufferedReader) -> Iterator[bytes]:
    """If the other process stops halfway, this raises, so that the client does not take it for the whole."""
    with replies:
        while (chunk := pickle.load(replies)) is not None:
            yield chunk


def serve_at_low_priority(app: WSGIApplication, descriptor: int) -> None:
    """Returns when the web process has gone. gevent must have patched this one."""
    from gevent import spawn

    control, meter = socket.socket(fileno=descriptor), Meter()
    control.sendall(b"r")
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        spawn(_answer, app, meter, socket.socket(fileno=descriptors[0]))


def _answer(app: WSGIApplication, meter: Meter, connection: socket.socket) -> None:
    share, head = Share(), list[Any]()
    with connection, connection.makefile("rb") as requests, suppress(OSError, EOFError):
        environ, body = pickle.load(requests)
        environ |= {"wsgi.input": io.BytesIO(body), "wsgi.errors": sys.stderr}
        with meter.charging(share):
            chunks = app(environ, lambda status, headers, *_: head.extend([status, list(headers)]))  # type: ignore[arg-type]
        try:
            connection.sendall(pickle.dumps((*head, share.seconds)))
            for chunk in chunks:
                connection.sendall(pickle.dumps(chunk))
            connection.sendall(pickle.dumps(None))
        finally:
            getattr(chunks, "close", lambda: None)()

"""Counts of requests and streams. Each web process writes to a shared folder, and any one reads all."""

import logging
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from prometheus_client import CollectorRegistry, Gauge, Histogram, Metric, values
from prometheus_client.multiprocess import MultiProcessCollector

request_log = logging.getLogger("turnstream.requests")

_FOLDER = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
_PARENT = os.environ.get("TURNSTREAM_COUNTS_WITH")
"""Of a low-priority process, whose streams end when its web process does."""
_times_lost = 0


def _own_name() -> str:
    """When this changes, prometheus_client opens new files, and counts from 0."""
    return f"{_times_lost}-low-{_PARENT}" if _PARENT else f"{_times_lost}-{os.getpid()}"


if _FOLDER:
    Path(_FOLDER).mkdir(mode=0o700, exist_ok=True)
    values.ValueClass = values.MultiProcessValue(_own_name)  # type: ignore[no-untyped-call]

_this_process = CollectorRegistry()
_LATENCY = Histogram(
    "turnstream_request_duration_seconds",
    "Time from a request to its answer's headers.",
    ["method", "route", "status"],
    buckets=[0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
    registry=_this_process,
)
_OPEN_STREAMS = Gauge(
    "turnstream_open_streams",
    "Live streams that are open.",
    multiprocess_mode="livesum",
    registry=_this_process,
)
_latency_of = cache(_LATENCY.labels)


def note_open_streams(count: int) -> None:
    """Call it regularly too, since it also replaces this process's files if they have been deleted."""
    global _times_lost
    with suppress(OSError, ValueError):
        if _FOLDER and not Path(_FOLDER, f"gauge_livesum_{_own_name()}.db").exists():
            Path(_FOLDER).mkdir(mode=0o700, exist_ok=True)
            _times_lost += 1
        _OPEN_STREAMS.set(count)


def collect() -> list[Metric]:
    """Nothing, if the folder has just been deleted."""
    with suppress(OSError, ValueError):
        return list((MultiProcessCollector(None) if _FOLDER else _this_process).collect())  # type: ignore[no-untyped-call]
    return []


def timed(app: WSGIApplication, log_requests: bool) -> WSGIApplication:
    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()

        def start(status: str, *rest: Any) -> Any:
            seconds = time.perf_counter() - began
            method, route = _route_of(environ)
            with suppress(OSError, ValueError):
                _latency_of(method, route, status[:3]).observe(seconds)
            if log_requests:
                _log(environ, method, route, int(status[:3]), seconds)
            return start_response(status, *rest)

        return app(environ, start)

    return serve


def _route_of(environ: WSGIEnvironment) -> tuple[str, str]:
    """The route's pattern. A real path can hold a secret, and would make a label for every match."""
    rule = getattr(environ.get("werkzeug.request"), "url_rule", None)
    if rule is None:
        return "other", "other"
    # A long poll is slow on purpose, and must not hide how fast a view is.
    waits = "wait=" in environ.get("QUERY_STRING", "") and rule.endpoint == "queries.view"
    return environ["REQUEST_METHOD"], f"{rule.rule}?wait" if waits else rule.rule


def _log(environ: WSGIEnvironment, method: str, route: str, status: int, seconds: float) -> None:
    fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
    fields["address"] = environ.get("REMOTE_ADDR")
    request_log.info("%s %s %s in %s ms from %s", *fields.values(), extra=fields)

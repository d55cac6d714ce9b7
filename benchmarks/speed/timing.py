"""Timed requests over one kept-alive connection."""

import json
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import urllib3

from benchmarks.running import Served


def percentiles(seconds: Sequence[float]) -> dict[str, float]:
    ordered = sorted(seconds)
    return {f"p{share}_ms": ordered[len(ordered) * share // 100] * 1000 for share in (50, 99)}


class Stopwatch:
    def __init__(self, served: Served, own_address: str = "127.0.0.1") -> None:
        self._pool = urllib3.HTTPConnectionPool(
            "127.0.0.1", served.port, retries=False, timeout=60, source_address=(own_address, 0)
        )
        self._served = served

    @cached_property
    def _app(self) -> Any:
        return self._served.parts.app()

    def headers_for(self, token: str) -> dict[str, str]:
        """What a program and a browser of this player would send."""
        cookie = self._app.session_interface.get_signing_serializer(self._app).dumps({"token": token})
        name = self._app.config["SESSION_COOKIE_NAME"]
        return {"Authorization": f"Bearer {token}", "Cookie": f"{name}={cookie}"}

    def time(self, path: str, headers: dict[str, str], body: object = None) -> tuple[float, bytes]:
        """Seconds until the whole answer is read, and the answer. With a body, it is a POST."""
        method, encoded = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        started = time.perf_counter()
        answer = self._pool.urlopen(method, path, encoded, headers, decode_content=False)
        seconds = time.perf_counter() - started
        if answer.status != 200:
            raise RuntimeError(f"{path} was answered with {answer.status}: {answer.data[:300]!r}")
        return seconds, answer.data

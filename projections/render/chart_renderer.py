"""Turns Vega-Lite specifications into SVG, in a child process that starts at the first chart.

vl-convert holds the GIL for a tenth of a second a chart, which would stall a web worker's other requests.
"""

import json
import logging
import multiprocessing
import os
import re
import signal
import threading
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import Any

logger = logging.getLogger(__name__)

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STAND_INS = range(0xE000, 0xF900)
_NEEDS_STAND_IN = re.compile(rf"{_NOT_IN_XML.pattern}|[\ue000-\uf8ff\U00010000-\U0010ffff]")


class ChartRenderer:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        # Under gevent, writing a large chart to a child that is not reading would block every request.
        self._one_at_a_time = threading.Lock()
        self._cached_svg = lru_cache(256)(self._render)

    def svg(self, specification: object) -> str | None:
        """None if it cannot be drawn. The page then shows only the figure's table."""
        try:
            return self._cached_svg(json.dumps(specification))
        except (ValueError, OSError, BrokenProcessPool) as error:
            logger.error("A chart could not be drawn: %s", error)
            return None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def _render(self, specification: str) -> str:
        with self._one_at_a_time:
            return self._ready_pool().submit(_to_svg, specification).result()

    def _ready_pool(self) -> ProcessPoolExecutor:
        """A pool whose child has just answered. One whose child has died is replaced."""
        if self._pool:
            with suppress(BrokenProcessPool):
                self._pool.submit(os.getpid).result()
                return self._pool
        # If this process is killed, Python's resource tracker frees the pool's locks. That needs no warning.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
        # A forked child would inherit the worker's sockets and greenlets.
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up_child)
        self._pool.submit(os.getpid).result()
        return self._pool


def _to_svg(specification: str) -> str:
    """Characters that would fail the renderer are drawn as private-use ones, and put back afterwards.

    It aborts on what XML cannot hold, and can shorten a label in the middle of an emoji's surrogate pair.
    """
    import vl_convert

    stand_ins: dict[str, str] = {}

    def stand_in(found: re.Match[str]) -> str:
        return stand_ins.setdefault(found[0], chr(_STAND_INS[len(stand_ins) % len(_STAND_INS)]))

    def drawable(value: Any) -> Any:
        match value:
            case str():
                return _NEEDS_STAND_IN.sub(stand_in, value)
            case list():
                return list(map(drawable, value))
            case dict():
                return {key: drawable(part) for key, part in value.items()}
        return value

    svg = vl_convert.vegalite_to_svg(json.dumps(drawable(json.loads(specification))), allowed_base_urls=[])
    return svg.translate({ord(drawn): _NOT_IN_XML.sub("\ufffd", real) for real, drawn in stand_ins.items()})


def _set_up_child() -> None:
    os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's child would otherwise wait for ever after kill -9 of its parent."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Turns Vega-Lite specifications into SVG, in a child process that starts at the first chart.

vl-convert holds the GIL for a tenth of a second a chart, which would stall a web worker's other requests.
"""

import json
import logging
import multiprocessing
import os
import signal
import threading
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from functools import lru_cache

logger = logging.getLogger(__name__)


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
    import vl_convert

    return vl_convert.vegalite_to_svg(specification, allowed_base_urls=[])


def _set_up_child() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's child would otherwise wait for ever after kill -9 of its parent."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Turns Vega-Lite specifications into SVG, in a child process that starts when it is first needed.

The renderer holds Python's lock for a tenth of a second a chart, which would stall a web worker's
other requests. Run as a script, this file is that child: a specification a line in, an SVG a line out.
"""

import json
import logging
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache

logger = logging.getLogger(__name__)


class CannotRender(Exception):
    pass


class ChartRenderer:
    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._remembered = lru_cache(256)(self._paint)

    def svg(self, specification: object) -> str | None:
        """None if it cannot be drawn. The figure's table still tells all."""
        try:
            return self._remembered(json.dumps(specification).encode())
        except CannotRender as error:
            logger.error("A chart could not be drawn: %s", error)
            return None

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError):
                child.communicate()

    def _paint(self, specification: bytes) -> str:
        with self._lock:
            try:
                reply = json.loads(self._ask(specification))
            except BaseException as error:
                # An answer that is left unread would be taken for the next chart's.
                self.close()
                if isinstance(error, OSError | ValueError):
                    raise CannotRender(f"the renderer failed: {error!r}") from error
                raise
        if "error" in reply:
            raise CannotRender(reply["error"])
        return str(reply["svg"])

    def _ask(self, specification: bytes) -> bytes:
        if self._child is None or self._child.poll() is not None:
            self.close()
            command = [sys.executable, "-P", __file__]
            self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._child.stdin
        assert self._child.stdout
        self._child.stdin.write(specification + b"\n")
        self._child.stdin.flush()
        return self._child.stdout.readline()


def _serve() -> None:
    """Ends with its parent, when standard input closes."""
    import vl_convert

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for line in sys.stdin.buffer:
        try:
            reply = {"svg": vl_convert.vegalite_to_svg(line.decode(), allowed_base_urls=[])}
        except ValueError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    _serve()

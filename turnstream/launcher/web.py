"""The web server: gunicorn with gevent, so that an idle stream costs no thread."""

import atexit
import errno
import multiprocessing
import os
import socket
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from turnstream.launcher.metrics_folder import MetricsFolder
from turnstream.launcher.supervisor import die_with_parent
from turnstream.launcher.tuning import finish_startup
from turnstream.launcher.who_plays import WhoPlays
from turnstream.settings import CannotRun, Settings
from workers.priority import give_way

_BACKLOG = 2048
_RELEASE_SECONDS = 1.0
_HASHING_THREADS = 2
STREAM_PATHS = ("/stream", "/live")


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything starts, so that a port in use gets one clear line."""
    # A server that was just killed may hold its port for a moment longer.
    deadline = time.monotonic() + _RELEASE_SECONDS
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=_BACKLOG)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise CannotRun(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
            if time.monotonic() > deadline:
                raise CannotRun(f"Port {port} is in use. Stop what is using it, or pass --port.") from error
            time.sleep(0.1)


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def with_store_checked(settings: Settings) -> Settings:
    """In a process of its own, since Redis's client must not be loaded before gevent patches sockets."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), die_with_parent) as apart:
        return apart.submit(_check_store, settings).result()


def _check_store(settings: Settings) -> Settings:
    from turnstream.wiring import kept_to_its_store

    return kept_to_its_store(settings, patience=20)


class _OurLog(Logger):  # type: ignore[misc]
    """gunicorn's errors quote whole addresses, so they go through the log that hides secrets."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers, self.error_log.propagate = [], True


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, descriptor: int) -> None:
        self._settings = settings
        self._descriptor = descriptor
        self._metrics, self._playing = MetricsFolder(), WhoPlays()
        super().__init__()

    def load_config(self) -> None:
        config = {
            "bind": f"fd://{self._descriptor}",
            "workers": self._settings.web_processes,
            "worker_class": "gevent",
            "worker_connections": 10_000,
            "keepalive": 75,
            # A long poll may wait for much longer, and its client asks again.
            "graceful_timeout": 1,
            "loglevel": "warning",
            "control_socket_disable": True,
            "pre_request": _close_after_a_stream,
            "post_fork": lambda server, worker: die_with_parent(),
            "child_exit": lambda server, worker: self._metrics.forget_process(worker.pid),
            "on_exit": lambda server: self._metrics.remove(),
            "logger_class": _OurLog,
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return _wired_app(self._settings, self._playing)


def _close_after_a_stream(worker: Any, request: Any) -> None:
    """The gateway closes a stream's socket at its end, so the headers must say that it will."""
    if request.path.endswith(STREAM_PATHS):
        request.force_close()


def run_low_priority(settings: Settings, descriptor: int) -> None:
    from gevent.monkey import patch_all

    # If bots can fill every core, it needs their priority, or it would never run.
    give_way(wholly=(os.cpu_count() or 1) > settings.bot_workers)
    patch_all()
    from turnstream.launcher.low_priority import serve_at_low_priority

    # The web process has applied the proxies' headers already.
    serve_at_low_priority(_wired_app(replace(settings, proxies=0), None), descriptor)


def _wired_app(settings: Settings, playing: WhoPlays | None) -> Any:
    """With no `playing`, it passes nothing on."""
    # Imported here, after gevent has patched sockets and threads.
    from gevent.threadpool import ThreadPool

    from api.json_body import MAX_BODY_BYTES
    from events.people import passwords
    from turnstream.launcher.cpu_shares import CpuShares
    from turnstream.launcher.low_priority import LowPriorityProcess
    from turnstream.launcher.time_slices import start_time_slices
    from turnstream.wiring import Parts

    # Argon2 lets go of the GIL, so in a real thread it holds up no other request.
    passwords.run_with(ThreadPool(_HASHING_THREADS).apply)
    parts = Parts.wire(settings, patience=20, serves=True)
    parts.start_checks()
    parts.start_heartbeat()
    if settings.rate_limits and settings.share_cpu and playing:
        app = parts.app(
            partial(CpuShares, second=LowPriorityProcess(settings, MAX_BODY_BYTES), playing=playing)
        )
    else:
        app = parts.app()
    atexit.register(parts.gateway.close)
    finish_startup()
    start_time_slices()
    return app

"""Child processes that restart on a crash, and stop together."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

logger = logging.getLogger(__name__)

_PR_SET_PDEATHSIG = 1
_SECONDS_BETWEEN_STARTS = 1.0
# Its input ends when the supervisor does, however that happens. It then kills its own group: the child's.
_WATCHER = ["/bin/sh", "-c", "trap '' TERM; read _; kill -s KILL 0"]
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


def die_with_parent() -> None:
    """On Linux, not even kill -9 of a parent leaves its child behind."""
    if _libc:
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


@dataclass
class Child:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    descriptors: Sequence[int] = ()
    seconds_to_stop: float = 3
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    _watcher: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        # A group of its own keeps Ctrl-C from it, so that the supervisor can stop Redis last.
        self.process = subprocess.Popen(
            self.command,
            env={**os.environ, **self.environment},
            stdin=subprocess.DEVNULL,
            pass_fds=self.descriptors,
            process_group=0,
            preexec_fn=die_with_parent,
        )
        self.started = time.monotonic()
        if not _libc:
            self._end_watcher()
            # The child may have exited already, and its group with it.
            with suppress(PermissionError):
                self._watcher = subprocess.Popen(
                    _WATCHER, stdin=subprocess.PIPE, process_group=self.process.pid
                )

    def _end_watcher(self) -> None:
        if self._watcher:
            self._watcher.communicate()
            self._watcher = None

    def stop(self) -> None:
        self.send(signal.SIGTERM)

    def check_health(self) -> None:
        """Called ten times a second while it runs."""

    @property
    def has_exited(self) -> bool:
        return self.process is not None and self.process.poll() is not None

    def send(self, number: signal.Signals) -> None:
        """To its whole group, since it may have children of its own."""
        with suppress(ProcessLookupError, PermissionError):
            if self.process:
                os.killpg(self.process.pid, number)

    def await_exit(self) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(self.seconds_to_stop)
            self.send(signal.SIGKILL)
            self.process.wait()
        self._end_watcher()


class Supervisor:
    """Children start in stages, and stop in the reverse order."""

    def __init__(self) -> None:
        self._stages: list[Sequence[Child]] = []
        self.stopping = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for stage in reversed(self._stages):
            for child in stage:
                child.stop()
            for child in stage:
                child.await_exit()

    def stop_on_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup, a hang-up is to be ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: self.stopping.set())

    def start(self, *children: Child) -> None:
        self._stages.append(children)
        for child in children:
            child.start()

    def run(self) -> None:
        while not self.stopping.is_set():
            time.sleep(0.1)
            for child in (child for stage in self._stages for child in stage):
                if not child.has_exited:
                    child.check_health()
                elif time.monotonic() > child.started + _SECONDS_BETWEEN_STARTS:
                    logger.warning("The %s stopped, and is started again.", child.name)
                    child.send(signal.SIGKILL)
                    child.start()

"""A network on loopback that can be slowed, or cut between some processes and the rest.

A cut loses nothing, as with TCP: what was sent arrives when it heals, though its sender may have given up.
"""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

import psutil


@dataclass(eq=False)
class _Cut:
    ports: Sequence[int]
    processes: Sequence[psutil.Process]
    healed: threading.Event = field(default_factory=threading.Event)
    _sources: dict[int, bool] = field(default_factory=dict)

    def parts(self, source_port: int, port: int) -> bool:
        if port not in self.ports and source_port not in self._sources:
            self._sources |= {source_port: False} | dict.fromkeys(self._own_ports(), True)
        return port in self.ports or self._sources[source_port]

    def _own_ports(self) -> Iterator[int]:
        for process in self.processes:
            with suppress(psutil.Error):
                yield from (each.laddr.port for each in process.net_connections("tcp4"))


class Network:
    def __init__(self) -> None:
        self._listeners = ExitStack()
        self._cuts: list[_Cut] = []
        self.delay = 0.0

    def close(self) -> None:
        self._listeners.close()

    def route_to(self, port: int) -> int:
        """A port that leads to this one."""
        listener = self._listeners.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._listeners.callback(_hang_up, listener)
        _in_background(lambda: self._accept(listener, port))
        return int(listener.getsockname()[1])

    def cut(self, ports: Sequence[int] = (), processes: Sequence[psutil.Process] = ()) -> Callable[[], None]:
        """Holds all that goes to these ports, or comes from these processes. Returns what heals it."""
        self._cuts.append(cut := _Cut(ports, processes))

        def heal() -> None:
            self._cuts.remove(cut)
            cut.healed.set()

        return heal

    def slow_down(self) -> Callable[[], None]:
        self.delay = 0.1
        return lambda: setattr(self, "delay", 0.0)

    def _accept(self, listener: socket.socket, port: int) -> None:
        while True:
            near, (_, source_port) = listener.accept()
            _in_background(partial(self._join, near, source_port, port))

    def _join(self, near: socket.socket, source_port: int, port: int) -> None:
        with near, socket.create_connection(("127.0.0.1", port)) as far:
            for side in (near, far):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            _in_background(lambda: self._pass_on(far, near, source_port, port))
            self._pass_on(near, far, source_port, port)

    def _pass_on(self, sender: socket.socket, receiver: socket.socket, source_port: int, port: int) -> None:
        try:
            while data := sender.recv(2**16):
                for cut in self._cuts.copy():
                    if cut.parts(source_port, port):
                        cut.healed.wait()
                if self.delay:
                    time.sleep(self.delay)
                receiver.sendall(data)
        finally:
            _hang_up(sender, receiver)


def _hang_up(*sockets: socket.socket) -> None:
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


def _in_background(task: Callable[[], None]) -> None:
    def run() -> None:
        with suppress(OSError):
            task()

    threading.Thread(target=run, daemon=True).start()

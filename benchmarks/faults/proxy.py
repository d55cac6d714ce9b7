"""Stands between the players and the web servers, shares out their connections, and can lose a reply."""

import select
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from socketserver import BaseRequestHandler, ThreadingTCPServer
from typing import Self


class LossyProxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, ports: Sequence[int]) -> None:
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.ports = cycle(ports)
        self.dropped = 0
        self.server_errors = 0
        self._to_drop = 0
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def drop_replies(self, count: int) -> None:
        """The next commands that succeed are answered with a closed connection."""
        with self._lock:
            self._to_drop += count

    def drops_this_one(self) -> bool:
        with self._lock:
            drops = self.dropped < self._to_drop
            self.dropped += drops
        return drops


class _Relay(BaseRequestHandler):
    server: LossyProxy

    def handle(self) -> None:
        player, is_command = self.request, False
        with suppress(OSError), socket.create_connection(("127.0.0.1", next(self.server.ports))) as web:
            for side in (player, web):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := (side := select.select([player, web], [], [])[0][0]).recv(2**16):
                if side is player and data.startswith((b"GET ", b"POST ")):
                    is_command = data.startswith(b"POST ")
                elif is_command and data.startswith(b"HTTP/1.1 20") and self.server.drops_this_one():
                    return
                self.server.server_errors += data.startswith(b"HTTP/1.1 500")
                (web if side is player else player).sendall(data)

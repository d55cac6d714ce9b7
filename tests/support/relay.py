"""A relay on loopback, in front of a test's server, that fails as a bad network does."""

import socket
import threading
from collections import deque
from contextlib import suppress


class Relay:
    """Each connection takes the next of `faults`, or is passed on whole when there is none.

    A number cuts the reply after so many bytes, once the server has answered. Bytes are the reply itself,
    and the server is not asked. `requests` has what each connection sent.
    """

    def __init__(self, server, *faults):
        self.faults, self.requests = deque(faults), []
        self._target = ("127.0.0.1", server.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        _in_background(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _hang_up(self._listener)

    def _accept(self):
        while True:
            near, _ = self._listener.accept()
            self.requests.append(bytearray())
            _in_background(
                self._relay, near, self.requests[-1], self.faults.popleft() if self.faults else None
            )

    def _relay(self, near, request, fault):
        if isinstance(fault, bytes):
            with near:
                request += near.recv(2**16)
                near.sendall(fault)
                near.shutdown(socket.SHUT_WR)
                while near.recv(2**16):
                    pass
            return
        far, left = socket.create_connection(self._target), 2**40 if fault is None else fault
        _in_background(self._pass_on, near, far, request)
        try:
            while data := far.recv(2**16):
                near.sendall(data[:left])
                if (left := left - len(data)) < 0:
                    return
        finally:
            _hang_up(near, far)

    def _pass_on(self, near, far, request):
        while data := near.recv(2**16):
            request += data
            far.sendall(data)
        far.shutdown(socket.SHUT_RDWR)


def _hang_up(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()


def _in_background(function, *arguments):
    def run():
        with suppress(OSError):
            function(*arguments)

    threading.Thread(target=run, daemon=True).start()

"""Requests from many loopback addresses, as from many homes, so that tests do not share one rate limit."""

import sys
from ipaddress import ip_address
from itertools import count

import httpx


class FromOwnAddress(httpx.BaseTransport):
    """Each request has a connection of its own, so that any web process may get it."""

    def __init__(self):
        self._addresses = (ip_address("127.0.1.1") + number for number in count())
        self._transport = httpx.BaseTransport()
        self.use_next_address()

    def use_next_address(self):
        self.close()
        # Other systems route only 127.0.0.1 to loopback.
        address = str(next(self._addresses)) if sys.platform == "linux" else None
        limits = httpx.Limits(max_keepalive_connections=0)
        # There is no TLS here, and loading the certificates would slow every test.
        self._transport = httpx.HTTPTransport(local_address=address, limits=limits, verify=False)

    def handle_request(self, request):
        return self._transport.handle_request(request)

    def close(self):
        self._transport.close()

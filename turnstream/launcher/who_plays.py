"""Whether anyone at another address has lately given a command, to any of one server's web processes."""

import mmap
import struct
import time
import zlib
from typing import Any

_LATELY_SECONDS = 30
_LAST_TWO = struct.Struct("IdId")


class WhoPlays:
    """Make it before the processes are forked. It holds the last two addresses, each with a time."""

    def __init__(self) -> None:
        self._shared = mmap.mmap(-1, _LAST_TWO.size)

    def note(self, address: str) -> None:
        last, when, *before = self._read()
        own = zlib.crc32(address.encode())
        # Not `pack_into`, which first zeroes the bytes. Another process would take that for an address.
        self._shared[:] = _LAST_TWO.pack(own, time.monotonic(), *(before if own == last else (last, when)))

    def other_than(self, address: str) -> bool:
        last, when, _, when_before = self._read()
        latest: float = when_before if last == zlib.crc32(address.encode()) else when
        return latest > max(0, time.monotonic() - _LATELY_SECONDS)

    def _read(self) -> tuple[Any, ...]:
        """From a copy, since `unpack_from` reads a field at a time, while another process may write."""
        return _LAST_TWO.unpack(self._shared[:])

"""Whether anyone at another address has lately given a command, to any of one server's web processes."""

import mmap
import time
import zlib

_LATELY_SECONDS = 30
_HALF_WORD = 2**32


class WhoPlays:
    """Make it before the processes are forked. It holds the last two addresses, each with when it lapses."""

    def __init__(self) -> None:
        # An address and its time share one word, so that no process reads half of another's write.
        self._words = memoryview(mmap.mmap(-1, 16)).cast("Q")

    def note(self, address: str) -> None:
        own, last = zlib.crc32(address.encode()), self._words[0]
        if last // _HALF_WORD != own:
            self._words[1] = last
        self._words[0] = own * _HALF_WORD + int(time.monotonic()) + _LATELY_SECONDS

    def other_than(self, address: str) -> bool:
        own, now = zlib.crc32(address.encode()), time.monotonic()
        return any(word // _HALF_WORD != own and word % _HALF_WORD > now for word in self._words)

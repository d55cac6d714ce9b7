"""The record of what players have deleted or revoked, so that a restore need not bring it back.

It holds only ids. Backups carry it, and a data folder keeps a copy in a plain file.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from events.store import clock, keys
from events.store.room import EVEN_IF_FULL

ACCOUNT = "account"
FIELDS = ("password_hash", "resume_nonce", "confirmed_email", "webhook")
"""Those of a profile whose old value would let someone in, or tell them something."""

_LINE = re.compile(rb"(?m)^(\d{1,15}) (@?\w{1,64}) ([\w-]{1,64})\n")
# A full Redis lets people revoke and delete, so it must take the record too.
_ADD = f"""{EVEN_IF_FULL}
for i = 2, #ARGV do redis.call('XADD', KEYS[1], '*', 'line', ARGV[i]) end
if ARGV[1] == '1' then redis.call('INCR', KEYS[2]) end
"""


class Revocation(NamedTuple):
    time: int
    player: str
    what: str
    """ACCOUNT, one of FIELDS, a token's id, or an operator's act on a player, a match or an address."""

    @property
    def line(self) -> bytes:
        return f"{self.time} {self.player} {self.what}\n".encode()


def parse(lines: bytes) -> list[Revocation]:
    """Passes over a line that is torn or damaged."""
    return [
        Revocation(int(time), player.decode(), what.decode()) for time, player, what in _LINE.findall(lines)
    ]


def note(redis: Any, player: str, things: Iterable[str]) -> None:
    add(redis, [Revocation(clock.now(), player, what) for what in things])


def add(redis: Any, revocations: list[Revocation]) -> None:
    if revocations:
        erases = any(each.what == ACCOUNT for each in revocations)
        names = keys.REVOCATIONS(), keys.ERASED_ON_DISK()
        redis.eval(_ADD, 2, *names, int(erases), *(each.line for each in revocations))


def stored(redis: Any, after: bytes = b"0") -> Iterator[tuple[bytes, Revocation]]:
    """Each with its id in the stream."""
    while page := redis.xrange(keys.REVOCATIONS(), b"(" + after, "+", 1000):
        for after, fields in page:
            yield from ((after, each) for each in parse(fields.get(b"line", b"")))

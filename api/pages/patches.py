"""What changed between two drawings of a page, as bytes that are ready for any number of streams."""

import hashlib
from array import array
from itertools import compress, count
from operator import ne

from domain.codec import to_json

_SHORTEST_COPY = 12


class Held:
    """What the server remembers of a drawing that a page holds: a hash of each line."""

    __slots__ = ("digest", "hashes")

    def __init__(self, lines: list[str]) -> None:
        self.hashes = array("q", list(map(hash, lines)))
        self.digest = hashlib.sha256(self.hashes).hexdigest()[:24]


NOTHING = Held([])


class Lines:
    def __init__(self, html: str) -> None:
        self.lines, self.size = html.split("\n"), len(html)
        self.held = Held(self.lines)
        self._messages: dict[str, bytes] = {}

    def message_after(self, old: Held) -> bytes:
        if not (message := self._messages.get(old.digest)):
            told = {"digest": self.held.digest, "patch": self.patch(old)}
            message = self._messages[old.digest] = b"data: %s\n\n" % to_json(told)
        return message

    def patch(self, before: Held) -> list[str | list[int]]:
        """Each item is a new line, or [first, count] for a run of the old ones. It takes linear time."""
        old, new = memoryview(before.hashes), memoryview(self.held.hashes)
        first_at = dict(zip(old.tolist()[::-1], range(len(old) - 1, -1, -1), strict=True))
        items: list[str | list[int]] = []
        index = after = 0
        while index < len(new):
            # An old line is likeliest to be the next one, or the one after a line that was changed.
            line, nearby = self.lines[index], old[after : after + 2].tolist()
            if new[index] in nearby:
                at: int | None = after + nearby.index(new[index])
            else:
                at = first_at.get(new[index]) if len(line) >= _SHORTEST_COPY else None
            if at is None:
                items.append(line)
                index += 1
                continue
            differences = compress(count(), map(ne, old[at:], new[index:]))
            length = next(differences, min(len(old) - at, len(new) - index))
            items.append([at, length])
            index, after = index + length, at + length
        return items

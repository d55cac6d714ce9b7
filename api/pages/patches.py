"""What changed between two drawings of a page, as bytes that are ready for any number of streams."""

import hashlib
import struct

from domain.codec import to_json

_SHORTEST_COPY, _WIDTH = 12, struct.calcsize("q")
_MOST_SEARCHES = 2000
"""Of the whole old drawing, so that two long ones with nothing in common take linear time."""


class Held:
    """What the server remembers of a drawing that a page holds: a hash of each line."""

    __slots__ = ("digest", "hashes")

    def __init__(self, lines: list[str]) -> None:
        self.hashes = struct.pack(f"{len(lines)}q", *map(hash, lines))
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
        """Each item is a new line, or [first, count] for a run of the old ones."""
        old, new = before.hashes, self.held.hashes
        items: list[str | list[int]] = []
        index = after = 0
        searches = _MOST_SEARCHES
        while index < len(self.lines):
            line, wanted = self.lines[index], new[index * _WIDTH : (index + 1) * _WIDTH]
            # An old line is likeliest to be the next one, or the one after a line that was changed.
            found = old.find(wanted, after * _WIDTH, (after + 2) * _WIDTH)
            if found < 0 and len(line) >= _SHORTEST_COPY and (searches := searches - 1) > 0:
                found = old.find(wanted)
            if found < 0 or found % _WIDTH:
                items.append(line)
                index += 1
                continue
            items.append([at := found // _WIDTH, length := _alike(old, found, new, index * _WIDTH)])
            index, after = index + length, at + length
        return items


def _alike(old: bytes, start: int, new: bytes, new_start: int) -> int:
    """How many lines are the same from these places on. It compares many at once."""
    done, step, most = 0, 8 * _WIDTH, min(len(old) - start, len(new) - new_start)
    while step >= _WIDTH and done < most:
        step = min(step, most - done)
        if old[start + done : start + done + step] == new[new_start + done : new_start + done + step]:
            done, step = done + step, step * 4
        else:
            step = step // (2 * _WIDTH) * _WIDTH
    return done // _WIDTH

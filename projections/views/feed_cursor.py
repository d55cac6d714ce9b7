"""A follower's place in the feed, as text that it keeps."""

import base64
import zlib

import msgspec
from msgspec import Struct

from domain.contract.refusal import Conflict, InvalidRequest
from events.log.feed import KEPT_DAYS, feed_starts
from events.store.store import Store

_MOST_BYTES = 4096


class CursorExpired(Conflict):
    code = "cursor_expired"


class Cursor(Struct, array_like=True):
    copy: str
    """A store that was restored from a backup has another."""
    passed: dict[int, tuple[int, int]] = {}
    """For each partition, the id of the last pointer whose events have all been given."""
    within: dict[int, int] = {}
    """The last seq that was given of a partition's next pointer, where a page ended in the middle of it."""

    def checkpoints(self) -> dict[int, str]:
        return {partition: f"{time}-{number}" for partition, (time, number) in self.passed.items()}

    def as_text(self) -> str:
        return base64.urlsafe_b64encode(zlib.compress(msgspec.msgpack.encode(self))).decode().rstrip("=")


def check_not_trimmed(store: Store, cursor: Cursor) -> None:
    """Call it after reading the pointers that follow the cursor."""
    if any(cursor.passed.get(partition, (0, 0)) < last for partition, last in feed_starts(store).items()):
        raise CursorExpired(
            f"Events that follow this cursor have left the feed, which keeps at most {KEPT_DAYS} days. "
            "Start again with none, and read older matches from their exports."
        )


def read_cursor(store: Store, text: str | None) -> Cursor:
    copy = store.sign("feed", store.guard.copy or "").hex()[:8]
    if not text:
        return Cursor(copy, feed_starts(store))
    try:
        unpacking = zlib.decompressobj()
        packed = unpacking.decompress(base64.urlsafe_b64decode(text + "=="), _MOST_BYTES)
        cursor = msgspec.msgpack.decode(packed, type=Cursor)
        if not unpacking.eof or any(
            not 0 <= part < 2**63 for each in cursor.passed.values() for part in each
        ):
            raise ValueError("It is cut short or changed")
    except (ValueError, zlib.error, msgspec.DecodeError) as error:
        raise InvalidRequest("`after` must be the `next` of an earlier page of the feed.") from error
    if cursor.copy != copy:
        raise CursorExpired(
            "This cursor is of another server, or from before a backup was restored. Start again with none."
        )
    return cursor

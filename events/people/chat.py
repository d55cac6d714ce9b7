"""Chat, private notes, and how far each player has read. No undo touches them: they are not in the log."""

import re
from typing import Any

from msgspec import Struct

from domain.contract.refusal import Forbidden
from domain.match.record import MatchRecord
from events.people.players import Players
from events.store import clock, keys
from events.store.store import Store
from events.store.text import text_of

_LINE = re.compile(r"([0-9]{1,13}) (\S+) (\S+)")


class ChatLine(Struct, frozen=True):
    """`name` and `text` are null once their author's account is deleted."""

    number: int
    time: str
    name: str | None
    text: str | None
    seat: int | None
    """The author's, by which two people of one name can be told apart."""


class Chat:
    def __init__(self, store: Store, players: Players) -> None:
        self._store = store
        self._redis = store.redis
        self._players = players

    def lines_said(self, match_id: str) -> int:
        archived, count = self._read(match_id, "LLEN")
        return len(archived) + int(count)

    def lines(self, record: MatchRecord, player: str | None, after: int, limit: int) -> list[ChatLine]:
        check_at_table(record, player)
        archived, stored = self._read(record.id, "LRANGE", after, after + limit - 1)
        if archived:
            archived, later = self._read(record.id, "LRANGE", 0, -1)
            stored = (archived + later)[after : after + limit]
        lines = list(map(_parts, stored))
        names = self._players.names({author for _, author, _ in lines})
        texts = self._players.texts([mark for _, _, mark in lines])
        return [
            ChatLine(
                number,
                clock.iso(int(time or record.created)),
                names.get(author),
                texts.get(mark),
                next(iter(record.seats_of(author)), None),
            )
            for number, (time, author, mark) in enumerate(lines, after + 1)
        ]

    def marks(self, match_id: str) -> list[str]:
        """What stands for each line's words."""
        archived, later = self._read(match_id, "LRANGE", 0, -1)
        return [mark for _, _, mark in map(_parts, archived + later)]

    def _read(self, match_id: str, command: str, *more: int) -> tuple[list[bytes], Any]:
        """The archived lines, and Redis's reply about those that follow them."""
        receipts, key = (self._store.match_key(match_id, each) for each in (keys.RECEIPTS, keys.CHAT))
        archived, reply = self._store.archive.read(receipts, command, key, *more)
        return archived.chat if archived else [], reply

    def notes(self, player: str, match_id: str) -> str:
        return text_of(self._redis.hget(keys.NOTES(player), match_id) or b"")

    def last_seen(self, player: str, match_id: str) -> int:
        stored = self._redis.hget(keys.SEEN(player), match_id)
        return int(stored) if stored and stored.isdigit() else 0


def _parts(line: bytes) -> tuple[str, ...]:
    """Its time, its author and its mark. A damaged line reads as an erased one."""
    found = _LINE.fullmatch(text_of(line))
    return found.groups() if found else ("", "", "")


def check_at_table(record: MatchRecord, player: str | None) -> None:
    if not record.is_at_table(player):
        raise Forbidden("Chat is for a match's players and its host.")

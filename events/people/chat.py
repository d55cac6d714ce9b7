"""Chat, private notes, and how far each player has read. They lie beside the log, out of a rewind's reach."""

from msgspec import Struct
from redis import ResponseError

from domain.contract.refusal import Forbidden, IdempotencyMismatch, InvalidRequest
from domain.match.record import MatchRecord
from events.log.live import Subscriber
from events.log.writer import Command
from events.people.players import Players, player_key
from events.people.typed_text import paragraphs
from events.store import clock
from events.store.store import Store

MAX_CHAT_LENGTH = 500
MAX_CHAT_LINES = 10_000
MAX_NOTES_LENGTH = 5000

_SAY = """
local earlier = redis.call('HGET', KEYS[2], ARGV[1])
if earlier then return earlier end
local answer = redis.call('RPUSH', KEYS[1], ARGV[3]) .. ' ' .. ARGV[2]
redis.call('HSET', KEYS[2], ARGV[1], answer)
return answer
"""


class ChatOff(Forbidden):
    code = "chat_off"


class ChatLine(Struct, frozen=True):
    """`name` and `text` are null once their author's account is deleted."""

    number: int
    time: str
    name: str | None
    text: str | None


def is_at_table(record: MatchRecord, player: str | None) -> bool:
    return player == record.terms.host or bool(record.seats_of(player))


class Talk:
    def __init__(self, store: Store, players: Players, live: Subscriber) -> None:
        self._store = store
        self._redis = store.redis
        self._players = players
        self._live = live
        self._say = store.redis.register_script(_SAY)

    def say(self, command: Command, record: MatchRecord, text: str) -> int:
        """Returns the line's number."""
        _check_at_table(record, command.player)
        keys = [self._store.match_key(record.id, name) for name in ("chat", "chat-answers")]
        answer = self._redis.hget(keys[1], command.id) or self._say_new(keys, command, record, text)
        number, _, fingerprint = answer.decode().partition(" ")
        if fingerprint != command.fingerprint:
            raise IdempotencyMismatch
        return int(number)

    def _say_new(self, keys: list[str], command: Command, record: MatchRecord, text: str) -> bytes:
        if not record.chat:
            raise ChatOff("The host has turned chat off.")
        if self.lines_said(record.id) >= MAX_CHAT_LINES:
            raise InvalidRequest(f"A match's chat holds at most {MAX_CHAT_LINES} lines.")
        mark = self._players.keep_text(command.player, text, "A line of chat", MAX_CHAT_LENGTH)
        if mark is None:
            raise InvalidRequest("A line of chat cannot be blank.")
        answer = self._say(keys, [command.id, command.fingerprint, f"{clock.now()} {command.player} {mark}"])
        self._live.announce(record.id)
        return bytes(answer)

    def lines_said(self, match_id: str) -> int:
        return int(self._redis.llen(self._store.match_key(match_id, "chat")))

    def chat(self, record: MatchRecord, player: str | None, after: int, limit: int) -> list[ChatLine]:
        _check_at_table(record, player)
        stored = self._redis.lrange(self._store.match_key(record.id, "chat"), after, after + limit - 1)
        lines = [line.decode().split() for line in stored]
        names = self._players.names({author for _, author, _ in lines})
        texts = self._players.texts([mark for _, _, mark in lines])
        return [
            ChatLine(number, clock.iso(int(time)), names.get(author), texts.get(mark))
            for number, (time, author, mark) in enumerate(lines, after + 1)
        ]

    def notes(self, player: str, match_id: str) -> str:
        return str((self._redis.hget(player_key(player, "notes"), match_id) or b"").decode())

    def keep_notes(self, player: str, match_id: str, text: str) -> None:
        self._redis.hset(player_key(player, "notes"), match_id, paragraphs(text, "Notes", MAX_NOTES_LENGTH))

    def last_seen(self, player: str, match_id: str) -> int:
        return int(self._redis.hget(player_key(player, "seen"), match_id) or 0)

    def catch_up(self, player: str, match_id: str, version: int) -> int:
        """As `mark_seen`, for a page, which a full Redis must still show."""
        try:
            return self.mark_seen(player, match_id, version)
        except ResponseError:
            return self.last_seen(player, match_id)

    def mark_seen(self, player: str, match_id: str, version: int) -> int:
        """Returns the version that was last seen before."""
        before = self.last_seen(player, match_id)
        if version > before:
            self._redis.hset(player_key(player, "seen"), match_id, version)
        return before


def _check_at_table(record: MatchRecord, player: str | None) -> None:
    if not is_at_table(record, player):
        raise Forbidden("Chat is for a match's players and its host.")

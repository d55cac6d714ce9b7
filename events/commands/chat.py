"""Saying a line of chat, saving private notes, and marking how far a player has read."""

from contextlib import suppress

from redis import ResponseError

from domain.contract.refusal import Forbidden, IdempotencyMismatch, InvalidRequest
from domain.match.record import MatchRecord
from events.commands.account_steps import AccountChanged, AccountSteps, Step
from events.commands.players import PlayerCommands, TypedText
from events.log.live import Subscriber
from events.log.writer import Command
from events.people.chat import Chat, check_at_table
from events.people.typed_text import paragraphs
from events.store import clock, keys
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


class ChatCommands:
    def __init__(self, store: Store, chat: Chat, players: PlayerCommands, subscriber: Subscriber) -> None:
        self._store = store
        self._redis = store.redis
        self._chat = chat
        self._players = players
        self._subscriber = subscriber
        self._steps = AccountSteps(store)
        self._say = store.redis.register_script(_SAY)

    def say(self, command: Command, record: MatchRecord, text: str) -> int:
        """Returns the line's number."""
        check_at_table(record, command.player)
        names = [self._store.match_key(record.id, key) for key in (keys.CHAT, keys.CHAT_RECEIPTS)]
        answer = self._redis.hget(names[1], command.id) or self._say_new(names, command, record, text)
        number, _, fingerprint = answer.decode().partition(" ")
        if fingerprint != command.fingerprint:
            raise IdempotencyMismatch
        return int(number)

    def _say_new(self, names: list[str], command: Command, record: MatchRecord, text: str) -> bytes:
        if not record.chat:
            raise ChatOff("The host has turned chat off.")
        if self._chat.lines_said(record.id) >= MAX_CHAT_LINES:
            raise InvalidRequest(f"A match's chat holds at most {MAX_CHAT_LINES} lines.")
        typed = TypedText(command.player)
        mark = typed.mark(text, "A line of chat", MAX_CHAT_LENGTH)
        if mark is None:
            raise InvalidRequest("A line of chat cannot be blank.")
        self._players.keep(typed)
        answer = self._say(names, [command.id, command.fingerprint, f"{clock.now()} {command.player} {mark}"])
        self._subscriber.announce(record.id)
        return bytes(answer)

    def keep_notes(self, player: str, match_id: str, text: str, was: str | None = None) -> None:
        """`was` is what the writer began from. If another device has saved since, both texts are kept."""
        typed = paragraphs(text, "Notes", MAX_NOTES_LENGTH)
        start = None if was is None else paragraphs(was, "Notes", MAX_NOTES_LENGTH)
        while True:
            notes, stored = typed, self._chat.notes(player, match_id)
            if start not in (None, stored) and stored not in typed:
                both = stored if typed in stored else f"{stored}\n\n{typed}"
                notes = paragraphs(both, "With those from your other device, notes", MAX_NOTES_LENGTH)
            step = Step(writes={keys.NOTES(player): {match_id: notes}}, expects_notes={match_id: stored})
            with suppress(AccountChanged):
                return self._steps.take(player, step)

    def try_mark_seen(self, player: str, match_id: str, version: int) -> int:
        """For a page, which must still be shown when Redis is too full to take the write."""
        try:
            return self.mark_seen(player, match_id, version)
        except ResponseError:
            return self._chat.last_seen(player, match_id)

    def mark_seen(self, player: str, match_id: str, version: int) -> int:
        """Returns the version that was last seen before."""
        before = self._chat.last_seen(player, match_id)
        if version > before:
            self._steps.take(player, Step(writes={keys.SEEN(player): {match_id: str(version)}}))
        return before

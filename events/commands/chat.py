"""Saying a line of chat, saving private notes, and marking how far a player has read."""

from contextlib import suppress

from domain.contract.refusal import Forbidden, IdempotencyMismatch, InvalidRequest, Refusal
from domain.match.record import MatchRecord
from events.commands.account_steps import AccountChanged, AccountSteps, Step
from events.commands.players import PlayerCommands, TypedText
from events.log.live import Subscriber
from events.log.writer import Command
from events.people.chat import Chat, check_at_table
from events.people.quotas import Quotas
from events.people.typed_text import paragraphs
from events.store import clock, keys
from events.store.archive import LINES_FIELD
from events.store.connection import REDIS_ERRORS
from events.store.store import Store

MAX_CHAT_LENGTH = 500
MAX_CHAT_LINES = 10_000
MAX_NOTES_LENGTH = 5000

# If the match was archived after the caller looked for a repeat, the caller must look again.
_SAY = f"""
if (redis.call('HGET', KEYS[3], '{LINES_FIELD}') or '0') ~= ARGV[4] then return false end
local earlier = redis.call('HGET', KEYS[2], ARGV[1])
if earlier then return earlier end
local answer = (ARGV[4] + redis.call('RPUSH', KEYS[1], ARGV[3])) .. ' ' .. ARGV[2]
redis.call('HSET', KEYS[2], ARGV[1], answer)
return answer
"""


class ChatOff(Forbidden):
    code = "chat_off"


class ChatCommands:
    def __init__(
        self, store: Store, chat: Chat, players: PlayerCommands, subscriber: Subscriber, quotas: Quotas
    ) -> None:
        self._quotas = quotas
        self._store = store
        self._chat = chat
        self._players = players
        self._subscriber = subscriber
        self._steps = AccountSteps(store)
        self._say = store.redis.register_script(_SAY)

    def say(self, command: Command, record: MatchRecord, text: str) -> int:
        """Returns the line's number."""
        check_at_table(record, command.player)
        names = [
            self._store.match_key(record.id, key) for key in (keys.CHAT, keys.CHAT_RECEIPTS, keys.RECEIPTS)
        ]
        answer, typed = None, TypedText(command.player)
        while answer is None:
            archived, answer = self._store.archive.read(names[2], "HGET", names[1], command.id)
            answer = answer or (archived.chat_receipts.get(command.id.encode()) if archived else None)
            if answer is None:
                line = f"{clock.now()} {command.player} {self._kept(typed, record, text)}"
                answer = self._say(
                    names, [command.id, command.fingerprint, line, len(archived.chat if archived else ())]
                )
                self._subscriber.announce(record.id)
        number, _, fingerprint = answer.decode().partition(" ")
        if fingerprint != command.fingerprint:
            raise IdempotencyMismatch
        return int(number)

    def _kept(self, typed: TypedText, record: MatchRecord, text: str) -> str:
        """Stores the line's words, and returns their mark."""
        if not record.chat:
            raise ChatOff("The host has turned chat off.")
        if self._chat.lines_said(record.id) >= MAX_CHAT_LINES:
            raise InvalidRequest(f"A match's chat holds at most {MAX_CHAT_LINES} lines.")
        mark = typed.mark(text, "A line of chat", MAX_CHAT_LENGTH)
        if mark is None:
            raise InvalidRequest("A line of chat cannot be blank.")
        self._quotas.check_account(typed.player)
        self._players.keep(typed)
        return mark

    def keep_notes(self, player: str, match_id: str, text: str, was: str | None = None) -> None:
        """`was` is what the writer began from. If another device has saved since, both texts are kept."""
        typed = paragraphs(text, "Notes", MAX_NOTES_LENGTH)
        if len(typed) > len(self._chat.notes(player, match_id)):
            self._quotas.check_account(player)
        start = None if was is None else paragraphs(was, "Notes", MAX_NOTES_LENGTH)
        while True:
            notes, stored = typed, self._chat.notes(player, match_id)
            if start not in (None, stored) and stored not in typed:
                both = stored if typed in stored else f"{stored}\n\n{typed}"
                notes = paragraphs(both, "With those from your other device, notes", MAX_NOTES_LENGTH)
            step = Step(writes={keys.NOTES(player): {match_id: notes}}, expects_notes={match_id: stored})
            with suppress(AccountChanged):
                self._steps.take(player, step)
                return self._subscriber.announce(match_id)

    def try_mark_seen(self, player: str, match_id: str, version: int) -> None:
        """For a page that has been shown, and so has nobody to tell of a failure."""
        with suppress(Refusal, *REDIS_ERRORS):
            self.mark_seen(player, match_id, version)

    def mark_seen(self, player: str, match_id: str, version: int) -> None:
        if version > self._chat.last_seen(player, match_id):
            self._steps.take(player, Step(writes={keys.SEEN(player): {match_id: str(version)}}))

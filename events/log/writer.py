"""Load, decide, append: the one way in which the API and the workers change a match."""

import hashlib
import secrets
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import compress

import msgspec
from msgspec import Struct

from domain.contract.refusal import Busy, IdempotencyMismatch, Refusal
from domain.match.capacity import decide_at_limit
from domain.match.commit import Commit, Decision
from domain.match.match import apply_commit
from domain.match.play import RollInFlight
from domain.match.record import MatchRecord
from events.log.append import Append, Appender
from events.log.chain import GENESIS
from events.log.due import DueKind, due_times
from events.log.envelope import Entry, encode_commits
from events.log.live import Subscriber
from events.log.loader import Loaded, Loader
from events.log.streams import MatchSecrets
from events.store import clock

PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class Command:
    """Who asks, under which id, and a fingerprint of what they ask. A worker's command has no player."""

    id: str
    player: str = ""
    fingerprint: str = ""

    @classmethod
    def of(cls, player: str, path: str = "", key: str | None = None, body: object = None) -> "Command":
        """A player's command. A key is scoped to the player and the path. With none, the id is random."""
        if key is None:
            return cls(secrets.token_hex(12), player)
        return cls(_digest([player, path, key]), player, _digest(body))


class Receipt(Struct, frozen=True, omit_defaults=True):
    version: int
    hash: str
    seat: int | None = None
    proposal: str | None = None


class _Remembered(Struct, array_like=True):
    fingerprint: str
    answer: Receipt


Decide = Callable[[Loaded], Decision | None]
"""Returns None when there is nothing to do. It may be called again, if another command gets in first."""

Reply = Callable[[MatchRecord, str], Receipt]


def plain_reply(record: MatchRecord, head: str) -> Receipt:
    return Receipt(record.version, head)


class Writer:
    def __init__(
        self, appender: Appender, loader: Loader, subscriber: Subscriber, on_due: Callable[[DueKind], None]
    ) -> None:
        self._appender = appender
        self._loader = loader
        self._subscriber = subscriber
        self._on_due = on_due

    def execute(self, match_id: str, command: Command, decide: Decide, reply: Reply = plain_reply) -> Receipt:
        deadline = time.monotonic() + PATIENCE_SECONDS
        # The cache may be stale. The append would catch a decision made on it, but nothing would catch a
        # refusal, so a refused command is decided again below.
        cached = self._loader.cached(match_id)
        decision = cached and _unless_refused(decide, cached)
        if cached and decision and (answer := self._store(_draft(cached, decision, command, reply), command)):
            return answer
        while time.monotonic() < deadline:
            loaded = self._loader.load(match_id)
            try:
                decision = _decided(decide, loaded)
            except Refusal as refusal:
                # A repeated command is refused because its first copy has already been carried out.
                if earlier := self.earlier_answer(match_id, command):
                    return earlier
                if not isinstance(refusal, RollInFlight):
                    raise
                self._await_change(loaded, deadline)
                continue
            if decision is None:
                return self._store_empty_receipt(match_id, command, reply(loaded.record, loaded.hash))
            if answer := self._store(_draft(loaded, decision, command, reply), command):
                return answer
        raise Busy("The match is busy, or its dice are still rolling. Nothing was stored: try again.")

    def try_each(self, decided: Sequence[tuple[Loaded, Decision, Command]]) -> list[bool]:
        """Append workers' decisions in one trip. Says which were stored."""
        appends = [_draft(*each, plain_reply) for each in decided]
        stored = self._appender.append_each(appends)
        for append in compress(appends, stored):
            self._follow_up(append)
        return stored

    def create(
        self, record: MatchRecord, entries: Sequence[Entry], command: Command, secrets: MatchSecrets
    ) -> Receipt | None:
        """Store a new match, whose entries lead to this record. None if its id is taken."""
        answer = _remembered(command, plain_reply(record, entries[-1].head))
        append = Append(record.id, GENESIS, entries, due_times(record), command.id, answer, secrets)
        return self._store(append, command)

    def _store(self, append: Append, command: Command) -> Receipt | None:
        """None if the match is no longer where the entries start."""
        outcome = self._appender.append(append)
        if outcome is False:
            return None
        if outcome is True:
            self._follow_up(append)
        return self._acknowledged(append.match_id, command, append.answer if outcome is True else outcome)

    def _follow_up(self, append: Append) -> None:
        for kind, when in append.due.items():
            if when <= clock.now():
                self._on_due(kind)

    def earlier_answer(self, match_id: str, command: Command) -> Receipt | None:
        stored = self._appender.answer_to(match_id, command.id)
        return None if stored is None else self._acknowledged(match_id, command, stored)

    def _store_empty_receipt(self, match_id: str, command: Command, answer: Receipt) -> Receipt:
        """The answer is stored even though nothing was done, so that a late repeat does nothing too."""
        if not command.fingerprint:
            return self.earlier_answer(match_id, command) or answer
        stored = self._appender.remember(match_id, command.id, _remembered(command, answer))
        return self._acknowledged(match_id, command, stored)

    def _acknowledged(self, match_id: str, command: Command, stored: bytes) -> Receipt:
        """The stored answer, once replicas have it. Workers' commands do not wait for replicas."""
        remembered = msgspec.json.decode(stored, type=_Remembered)
        if remembered.fingerprint != command.fingerprint:
            raise IdempotencyMismatch
        if command.player:
            self._appender.confirm(match_id, command.id, stored)
        return remembered.answer

    def _await_change(self, loaded: Loaded, deadline: float) -> None:
        with self._subscriber.watch(loaded.record.id) as subscription:
            if self._loader.load(loaded.record.id).hash == loaded.hash:
                subscription.wait(min(1, deadline - time.monotonic()))


def _decided(decide: Decide, loaded: Loaded) -> Decision | None:
    return decide_at_limit(decide, loaded) if loaded.record.is_at_limit else decide(loaded)


def _unless_refused(decide: Decide, loaded: Loaded) -> Decision | None:
    try:
        return _decided(decide, loaded)
    except Refusal:
        return None


def _draft(loaded: Loaded, decision: Decision, command: Command, reply: Reply) -> Append:
    record = copy(loaded.record)
    commit = Commit.of(decision, record.version, max(clock.now(), record.updated))
    apply_commit(record, commit)
    entries = encode_commits([commit], loaded.match.seed, loaded.hash)
    answer = _remembered(command, reply(record, entries[-1].head))
    return Append(record.id, loaded.hash, entries, due_times(record), command.id, answer)


def _remembered(command: Command, answer: Receipt) -> bytes:
    return msgspec.json.encode(_Remembered(command.fingerprint, answer))


def _digest(data: object) -> str:
    return hashlib.sha256(msgspec.json.encode(data, order="sorted")).hexdigest()[:24]

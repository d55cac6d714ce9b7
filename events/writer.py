"""Load, decide, append: the one way in which the API and the workers change a match."""

import hashlib
import secrets
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from domain.match.capacity import decide_at_limit
from domain.match.commit import Commit, Decision
from domain.match.ledger import Ledger
from domain.match.match import note
from domain.match.play import RollInFlight
from domain.refusal import Busy, IdempotencyMismatch, Refusal
from events import clock
from events.due import DueKind, due_times
from events.envelope import Entry, seal
from events.live import Live
from events.loader import Loaded, Loader
from events.log import Annex, Log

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


class Answer(Struct, frozen=True, omit_defaults=True):
    version: int
    hash: str
    seat: int | None = None
    proposal: str | None = None


class _Remembered(Struct, array_like=True):
    fingerprint: str
    answer: Answer


Decide = Callable[[Loaded], Decision | None]
"""Returns None when there is nothing to do. It may be called again, if another command gets in first."""

Reply = Callable[[Ledger, str], Answer]


def plain_reply(ledger: Ledger, head: str) -> Answer:
    return Answer(ledger.version, head)


class Writer:
    def __init__(self, log: Log, loader: Loader, live: Live, on_due: Callable[[DueKind], None]) -> None:
        self._log = log
        self._loader = loader
        self._live = live
        self._on_due = on_due

    def execute(self, match_id: str, command: Command, decide: Decide, reply: Reply = plain_reply) -> Answer:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            loaded = self._loader.load(match_id)
            try:
                decision = decide_at_limit(decide, loaded) if loaded.ledger.is_at_limit else decide(loaded)
            except Refusal as refusal:
                # A repeat finds the match moved on by its own first copy.
                if earlier := self.earlier_answer(match_id, command):
                    return earlier
                if not isinstance(refusal, RollInFlight):
                    raise
                self._await_change(loaded, deadline)
                continue
            if decision is None:
                return self._answer_idle(match_id, command, reply(loaded.ledger, loaded.hash))
            commit = Commit.of(decision, loaded.ledger.version, max(clock.now(), loaded.ledger.updated))
            ledger = copy(loaded.ledger)
            note(ledger, commit)
            if answer := self.append(ledger, seal([commit], loaded.match.seed, loaded.hash), command, reply):
                return answer
        raise Busy("The match is busy, or its dice are still rolling. Nothing was stored: try again.")

    def append(
        self,
        ledger: Ledger,
        entries: Sequence[Entry],
        command: Command,
        reply: Reply = plain_reply,
        annex: Annex | None = None,
    ) -> Answer | None:
        """Store entries that lead to this ledger. None if the match is no longer where they start."""
        due = due_times(ledger)
        answer = msgspec.json.encode(_Remembered(command.fingerprint, reply(ledger, entries[-1].head)))
        stored = self._log.append(ledger.id, entries, due, command.id, answer, annex)
        if stored is None:
            return None
        for kind, when in due.items():
            if when <= ledger.updated:
                self._on_due(kind)
        return _recall(stored, command)

    def earlier_answer(self, match_id: str, command: Command) -> Answer | None:
        stored = self._log.answer_to(match_id, command.id)
        return None if stored is None else _recall(stored, command)

    def _answer_idle(self, match_id: str, command: Command, answer: Answer) -> Answer:
        """With a key, even doing nothing is remembered, or a late repeat might find something to do."""
        if not command.fingerprint:
            return self.earlier_answer(match_id, command) or answer
        remembered = msgspec.json.encode(_Remembered(command.fingerprint, answer))
        return _recall(self._log.remember(match_id, command.id, remembered), command)

    def _await_change(self, loaded: Loaded, deadline: float) -> None:
        with self._live.watch(loaded.ledger.id) as bell:
            if self._loader.load(loaded.ledger.id).hash == loaded.hash:
                bell.wait(min(1, deadline - time.monotonic()))


def _recall(stored: bytes, command: Command) -> Answer:
    remembered = msgspec.json.decode(stored, type=_Remembered)
    if remembered.fingerprint != command.fingerprint:
        raise IdempotencyMismatch
    return remembered.answer


def _digest(data: object) -> str:
    return hashlib.sha256(msgspec.json.encode(data, order="sorted")).hexdigest()[:24]

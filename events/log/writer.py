"""Load, decide, append: the one way in which any log is changed."""

import hashlib
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from typing import Protocol, TypeVar

import msgspec
from msgspec import Struct

from domain.contract.refusal import Busy, IdempotencyMismatch, Refusal
from domain.match.play import RollInFlight
from events.log.append import Appender, Attempt
from events.log.draft import Draft, Receipt
from events.log.due import DueKind
from events.log.live import Subscriber
from events.store import clock
from events.store.room import NoRoom

PATIENCE_SECONDS = 10


class _Hashed(Protocol):
    @property
    def hash(self) -> str: ...


LoadedT = TypeVar("LoadedT", bound=_Hashed, covariant=True)


class Source(Protocol[LoadedT]):
    """Loads one kind of log, folded into whatever its commands decide on."""

    def load(self, log_id: str, /) -> LoadedT: ...

    def latest(self, log_id: str, /) -> LoadedT | None:
        """As this process last heard of it."""

    def receipts_key(self, log_id: str, /) -> str: ...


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


class Remembered(Struct, array_like=True):
    fingerprint: str
    receipt: Receipt


class Writer:
    def __init__(
        self,
        appender: Appender,
        subscriber: Subscriber,
        on_due: Callable[[DueKind], None],
        check_room: Callable[[Draft, str], None] = lambda draft, player: None,
    ) -> None:
        """`check_room` raises if the store, or the player's quota, has no room for a draft."""
        self._check_room = check_room
        self._appender = appender
        self._subscriber = subscriber
        self._on_due = on_due

    def execute(
        self,
        source: Source[LoadedT],
        log_id: str,
        command: Command,
        decide: Callable[[LoadedT], Draft | None],
    ) -> Receipt:
        """`decide` is called again if another command gets in first, or if it returns None."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        # The cache may be stale. The append would catch a decision made on it, but nothing would catch a
        # refusal, so a refused command is decided again below.
        draft = None
        with suppress(Refusal):
            draft = decide(cached) if (cached := source.latest(log_id)) else None
        if draft and draft.appends and (receipt := self.store(draft, command)):
            return receipt
        while time.monotonic() < deadline:
            loaded = source.load(log_id)
            try:
                draft = decide(loaded)
            except Refusal as refusal:
                # A repeated command is refused because its first copy has already been carried out.
                if earlier := self.earlier_receipt(source.receipts_key(log_id), command):
                    return earlier
                if not isinstance(refusal, RollInFlight):
                    raise
                with self._subscriber.watch(log_id) as subscription:
                    if source.load(log_id).hash == loaded.hash:
                        subscription.wait(min(1, deadline - time.monotonic()))
                continue
            if draft and (receipt := self.store(draft, command)):
                return receipt
        raise Busy("The match is busy, or its dice are still rolling. Nothing was stored: try again.")

    def store(self, draft: Draft, command: Command) -> Receipt | None:
        """None if a log is no longer where the draft starts."""
        if not draft.appends:
            return self._store_only_receipt(draft, command)
        try:
            self._check_room(draft, command.player)
        except (Refusal, NoRoom):
            if earlier := self.earlier_receipt(draft.receipts, command):
                return earlier
            raise
        attempt = _attempt(draft, command)
        outcome = self._appender.append(attempt)
        if outcome is False:
            return None
        if outcome is True:
            self._request_jobs(draft)
        return self._acknowledged(draft.receipts, command, attempt.receipt if outcome is True else outcome)

    def store_each(self, drafts: Sequence[tuple[Draft, Command]]) -> list[bool]:
        """Workers' drafts, in one round trip. Says which were stored."""
        for draft, command in drafts:
            self._check_room(draft, command.player)
        stored = self._appender.append_each([_attempt(*each) for each in drafts])
        for draft, _ in compress(drafts, stored):
            self._request_jobs(draft)
        return stored

    def announce(self, log_id: str) -> None:
        self._subscriber.announce(log_id)

    def earlier_receipt(self, receipts: str, command: Command) -> Receipt | None:
        stored = self._appender.receipt_of(receipts, command.id)
        return None if stored is None else self._acknowledged(receipts, command, stored)

    def _request_jobs(self, draft: Draft) -> None:
        for append in draft.appends:
            for kind, when in append.due.items():
                if when <= clock.now():
                    self._on_due(kind)

    def _store_only_receipt(self, draft: Draft, command: Command) -> Receipt:
        """It is stored even though nothing was done, so that a late repeat does nothing too."""
        if command.fingerprint:
            self._appender.remember(_attempt(draft, command))
        return self.earlier_receipt(draft.receipts, command) or draft.receipt

    def _acknowledged(self, receipts: str, command: Command, stored: bytes) -> Receipt:
        """The stored receipt, once replicas have it. Workers' commands do not wait for replicas."""
        remembered = msgspec.json.decode(stored, type=Remembered)
        if remembered.fingerprint != command.fingerprint:
            raise IdempotencyMismatch
        if command.player:
            self._appender.confirm(receipts, command.id, stored)
        return remembered.receipt


def _attempt(draft: Draft, command: Command) -> Attempt:
    return Attempt(draft, command.id, msgspec.json.encode(Remembered(command.fingerprint, draft.receipt)))


def _digest(data: object) -> str:
    return hashlib.sha256(msgspec.json.encode(data, order="sorted")).hexdigest()[:24]

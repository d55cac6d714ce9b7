"""The one write to any log, and the receipts stored with it. Only the writer uses this."""

from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from redis.exceptions import NoScriptError

from events.log.draft import Draft
from events.log.live import channel
from events.store.store import Store

_APPEND = files(__package__).joinpath("append.lua").read_text()


class Attempt(NamedTuple):
    draft: Draft
    command_id: str
    receipt: bytes


class Appender:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis
        self._append = store.redis.register_script(_APPEND)
        self._channel = channel(store)

    def append(self, attempt: Attempt) -> bytes | bool:
        """True if it is stored now, False if another command got there first, or a repeat's first receipt."""
        names, arguments = self._script_input(attempt)
        try:
            outcome = self._store.batcher.call("EVALSHA", self._append.sha, len(names), *names, *arguments)
        except NoScriptError:
            outcome = self._append(names, arguments)
        return outcome if isinstance(outcome, bytes) else bool(outcome)

    def append_each(self, attempts: Sequence[Attempt]) -> list[bool]:
        """In one round trip. Says which are stored now."""
        batch = self._redis.pipeline(transaction=False)
        for names, arguments in map(self._script_input, attempts):
            batch.evalsha(self._append.sha, len(names), *names, *arguments)
        # One that failed is tried alone, which loads the script if Redis lacks it, or else raises the error.
        return [
            self.append(attempt) is True if isinstance(outcome, Exception) else outcome == 1
            for attempt, outcome in zip(attempts, batch.execute(raise_on_error=False), strict=True)
        ]

    def _script_input(self, attempt: Attempt) -> tuple[list[object], list[object]]:
        appends = attempt.draft.appends
        also = [write for append in appends for write in append.also]
        names = [attempt.draft.receipts, *(append.log for append in appends), *(write[1] for write in also)]
        arguments: list[object] = [attempt.command_id, attempt.receipt, len(appends)]
        arguments += [append.previous for append in appends]
        for append in appends:
            for entry in append.entries:
                fields = "events", b"\n".join(entry.bodies), "hashes", " ".join(entry.hashes)
                arguments += [7, "XADD", append.log, f"{entry.version}-0", *fields]
        for write in (*also, *(("PUBLISH", self._channel, append.published.encode()) for append in appends)):
            arguments += [len(write), *write]
        return names, arguments

    def confirm(self, receipts: str, command_id: str, receipt: bytes) -> None:
        self._store.replicas.confirm(receipts, command_id, receipt)

    def receipt_of(self, receipts: str, command_id: str) -> bytes | None:
        stored: bytes | None = self._redis.hget(receipts, command_id)
        return stored

    def remember(self, receipts: str, command_id: str, receipt: bytes) -> bytes:
        """Stores the receipt of a command that appends nothing. Of a repeat, returns the first one."""
        self._redis.hsetnx(receipts, command_id, receipt)
        return self.receipt_of(receipts, command_id) or receipt

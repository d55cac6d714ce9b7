"""The one write to any log, and the receipts stored with it. Only the writer uses this."""

from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from redis.exceptions import NoScriptError

from events.log.chain import checksum
from events.log.draft import Draft
from events.log.live import channel
from events.store.archive import FILE_FIELD
from events.store.replicas import NotReplicated
from events.store.room import EVEN_IF_FULL
from events.store.store import Store

_APPEND = files(__package__).joinpath("append.lua").read_text()
_SPARE_RECEIPTS = 200
# Such receipts add no event, so only this limit keeps them from filling Redis. An archived match needs none.
_REMEMBER = f"""
if redis.call('HEXISTS', KEYS[1], '{FILE_FIELD}') == 1 then return end
if redis.call('HLEN', KEYS[1]) < tonumber(ARGV[3]) then redis.call('HSETNX', KEYS[1], ARGV[1], ARGV[2]) end
"""


class Attempt(NamedTuple):
    draft: Draft
    command_id: str
    receipt: bytes


class Appender:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis
        self._append = store.redis.register_script(f"#!lua\n{_APPEND}")
        self._append_ending = store.redis.register_script(EVEN_IF_FULL + _APPEND)
        self._channel = channel(store)

    def append(self, attempt: Attempt) -> bytes | bool:
        """True if it is stored now, False if another command got there first, or a repeat's first receipt."""
        names, arguments = self._script_input(attempt)
        script = self._append_ending if attempt.draft.growth == "end" else self._append
        try:
            outcome = self._store.batcher.call("EVALSHA", script.sha, len(names), *names, *arguments)
        except NoScriptError:
            outcome = script(names, arguments)
        return outcome if isinstance(outcome, bytes) else bool(outcome)

    def append_each(self, attempts: Sequence[Attempt]) -> list[bool]:
        """In one round trip. Says which are stored now."""
        inputs = map(self._script_input, attempts)
        commands = [
            ("EVALSHA", self._append.sha, len(names), *names, *arguments) for names, arguments in inputs
        ]
        outcomes = self._store.batcher.send(commands) if commands else []
        # One that failed is tried alone, which loads the script if Redis lacks it, or else raises the error.
        return [
            self.append(attempt) is True if isinstance(outcome, Exception) else outcome == 1
            for attempt, outcome in zip(attempts, outcomes, strict=True)
        ]

    def _script_input(self, attempt: Attempt) -> tuple[list[object], list[object]]:
        appends = attempt.draft.appends
        also = [write for append in appends for write in append.also]
        names = [attempt.draft.receipts, *(append.log for append in appends), *(write[1] for write in also)]
        arguments: list[object] = [attempt.command_id, attempt.receipt, len(appends)]
        arguments += [append.previous for append in appends]
        for append in appends:
            previous = append.previous
            for entry in append.entries:
                events, hashes = b"\n".join(entry.bodies), " ".join(entry.hashes).encode()
                check, previous = checksum(previous, entry.version, events, hashes), entry.head
                fields = "events", events, "hashes", hashes, "check", check
                arguments += [9, "XADD", append.log, f"{entry.version}-0", *fields]
        for write in (*also, *(("PUBLISH", self._channel, append.published.encode()) for append in appends)):
            arguments += [len(write), *write]
        return names, arguments

    def confirm(self, receipts: str, command_id: str, receipt: bytes) -> None:
        try:
            self._store.replicas.confirm(receipts, command_id, receipt)
        except NotReplicated:
            # The receipt may be in the archive, and then it is the file's name that replicas need.
            if (name := self._redis.hget(receipts, FILE_FIELD)) is None:
                raise
            self._store.replicas.confirm(receipts, FILE_FIELD, name)

    def receipt_of(self, receipts: str, command_id: str) -> bytes | None:
        archived, stored = self._store.archive.read(receipts, "HGET", receipts, command_id)
        return stored or (archived.receipts.get(command_id.encode()) if archived else None)

    def remember(self, attempt: Attempt) -> None:
        """Stores the receipt of a command that appends nothing, unless it is a repeat."""
        most = attempt.draft.receipt.version + _SPARE_RECEIPTS
        self._redis.eval(_REMEMBER, 1, attempt.draft.receipts, attempt.command_id, attempt.receipt, most)

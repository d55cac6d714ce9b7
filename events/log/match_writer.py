"""Turns a match's decisions into drafts for the writer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from domain.match import upkeep
from domain.match.capacity import decide_at_limit
from domain.match.commit import Commit, Decision
from domain.match.engine_events import Resigned
from domain.match.fold import record_after, with_clocks
from domain.match.record import MatchRecord
from domain.match.table_events import MatchClaimed, SeatLeft
from events.log.chain import GENESIS
from events.log.draft import Append, Draft, Receipt, Write
from events.log.due import DUE_KINDS, due_times
from events.log.envelope import Entry, encode_commits
from events.log.live import Published
from events.log.loader import Loaded, Loader
from events.log.streams import MatchSecrets, end_write
from events.log.writer import Command, Writer
from events.store import clock, keys
from events.store.store import Store

Decided = Decision | Sequence[Decision] | None
"""Several decisions are stored together. None means that there is nothing to do."""

Decide = Callable[[Loaded], Decided]
Reply = Callable[[MatchRecord, str], Receipt]

_LEAVING = (Resigned, SeatLeft, MatchClaimed)


def plain_reply(record: MatchRecord, head: str) -> Receipt:
    return Receipt(record.version, head)


@dataclass(frozen=True)
class MatchWriter:
    store: Store
    loader: Loader
    writer: Writer

    def execute(self, match_id: str, command: Command, decide: Decide, reply: Reply = plain_reply) -> Receipt:
        def draft(loaded: Loaded) -> Draft | None:
            # A change of rules goes into the log before the first command that the new rules decide.
            if review := upkeep.review_if_in_doubt(loaded.match):
                self.try_each([(loaded, review, Command(f"review {loaded.hash}"))])
                return None
            decided = decide_at_limit(decide, loaded) if loaded.record.is_at_limit else decide(loaded)
            return self._draft(
                loaded, [decided] if isinstance(decided, Decision) else decided or [], command, reply
            )

        return self.writer.execute(self.loader, match_id, command, draft)

    def try_each(self, decided: Sequence[tuple[Loaded, Decision, Command]]) -> list[bool]:
        """Workers' decisions, in one round trip. Says which were stored."""
        return self.writer.store_each(
            [
                (self._draft(loaded, [decision], command, plain_reply), command)
                for loaded, decision, command in decided
            ]
        )

    def create(
        self, record: MatchRecord, entries: Sequence[Entry], command: Command, secrets: MatchSecrets
    ) -> Receipt | None:
        """Stores a new match, whose entries lead to this record. None if its id is taken."""
        append = self.append_for(record, GENESIS, entries, secrets)
        receipt = plain_reply(record, entries[-1].head)
        # A group's tables were let in with their round, and half a round would be of no use.
        draft = Draft(
            self.loader.receipts_key(record.id), receipt, [append], "more" if secrets.table else "new"
        )
        return self.writer.store(draft, command)

    def earlier_receipt(self, match_id: str, command: Command) -> Receipt | None:
        return self.writer.earlier_receipt(self.loader.receipts_key(match_id), command)

    def append_for(
        self,
        record: MatchRecord,
        previous: str,
        entries: Sequence[Entry],
        secrets: MatchSecrets | None = None,
    ) -> Append:
        """The entries, with a pointer for the feed and what is then due."""
        match_id, partition, due = record.id, self.store.partition_of(record.id), due_times(record)
        pointer = "match", match_id, "version", record.version, "first", entries[0].first
        also: list[Write] = [("XADD", keys.FEED(partition), "*", *pointer)]
        also.append(end_write(keys.RECEIPTS(partition, match_id), entries[-1].version, entries[-1].head))
        if secrets:
            also.append(("SET", keys.SECRETS(partition, match_id), msgspec.json.encode(secrets)))
        for kind in DUE_KINDS:
            key = keys.DUE(partition, kind)
            also.append(("ZADD", key, due[kind], match_id) if kind in due else ("ZREM", key, match_id))
        published = Published(match_id, previous, entries[0] if len(entries) == 1 else None, "chance" in due)
        return Append(keys.LOG(partition, match_id), previous, entries, published, also, due)

    def _draft(self, loaded: Loaded, decisions: Sequence[Decision], command: Command, reply: Reply) -> Draft:
        record, receipts, commits = loaded.record, self.loader.receipts_key(loaded.record.id), []
        if not decisions:
            return Draft(receipts, reply(record, loaded.hash))
        for decision in decisions:
            commit = Commit.of(
                decision, record.version, max(clock.now(), record.updated), command.player or None
            )
            record = record_after(record, [commit], loaded.history)
            commits.append(with_clocks(commit, record))
        entries = encode_commits(commits, loaded.match.seed, loaded.hash)
        append, ends = self.append_for(record, loaded.hash, entries), isinstance(commits[0].cause, _LEAVING)
        return Draft(
            receipts, reply(record, entries[-1].head), [append], "end" if ends or record.result else "more"
        )

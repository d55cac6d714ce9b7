"""A finished match's rematches. They have their own log, so that the match's last hash never changes."""

from dataclasses import dataclass
from typing import Any

from domain.contract.event import PublicEvent
from domain.match.commit import Commit
from domain.match.record import Waits
from events.log.chain import GENESIS
from events.log.damage import Damaged
from events.log.draft import Append
from events.log.envelope import decode_commit, encode_commits
from events.log.event_types import EventTypes
from events.log.live import Published
from events.log.loader import Loader
from events.log.streams import Log, end_write
from events.store import clock, keys
from events.store.store import Store


class RematchMade(PublicEvent[Any, Any], frozen=True):
    match: str


_EVENT_TYPES = EventTypes((RematchMade,))


@dataclass(frozen=True)
class Rematches:
    match_id: str
    version: int = 0
    hash: str = GENESIS
    latest: str | None = None


@dataclass(frozen=True)
class RematchLogs:
    store: Store
    log: Log

    def load(self, match_id: str) -> Rematches:
        found = Rematches(match_id)
        for entry in self.log.forwards(match_id, kind=keys.REMATCHES):
            made = decode_commit(entry, _EVENT_TYPES).find(RematchMade)
            found = Rematches(match_id, entry.version, entry.head, made.match if made else None)
        return found

    def latest(self, match_id: str) -> None:
        return None

    def receipts_key(self, match_id: str) -> str:
        return self.log.receipts_key(match_id)

    def append_for(self, so_far: Rematches, rematch_id: str, by: str | None) -> Append:
        commit = Commit(
            (RematchMade(rematch_id),), Waits(), 0, by=by, first=so_far.version + 1, time=clock.now()
        )
        entries = encode_commits([commit], self.log.seed(so_far.match_id, keys.REMATCHES), so_far.hash)
        key = self.store.match_key(so_far.match_id, keys.REMATCHES)
        end = end_write(self.receipts_key(so_far.match_id), commit.version, entries[-1].head, keys.REMATCHES)
        return Append(key, so_far.hash, entries, Published(so_far.match_id), [end])


def current_rematch(loader: Loader, so_far: Rematches) -> str | None:
    """The latest, unless it was cancelled before it began, or is damaged."""
    # A backup can name a rematch that was made while it was being taken, and lack the match itself.
    if not (so_far.latest and loader.exists(so_far.latest)):
        return None
    try:
        record = loader.load(so_far.latest).record
    except Damaged:
        return None
    return record.id if record.has_board or record.status != "finished" else None


def playing_on_command(match_id: str) -> str:
    """The id of the command that makes a match's shared fork. The fork's own id follows from it."""
    return f"play on {match_id}"

"""Which notices a match calls for, as it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.match.record import MatchRecord
from domain.match.server_events import MatchStalled
from events.people.accounts import Accounts
from events.people.outbox import Message, MessageKind, Outbox
from events.store import clock
from projections.stored.projection import StoredCommit

_HOUR_MS = 3600 * 1000
_TOO_OLD_MS = 7 * 24 * _HOUR_MS


class Occasion(NamedTuple):
    player: str
    kind: MessageKind
    name: str
    time: int


def occasions(record: MatchRecord) -> Iterator[Occasion]:
    """They are made from the record alone, so a notice cannot hold a secret."""

    def to(seat: int, kind: MessageKind, name: object, time: int = record.updated) -> Iterator[Occasion]:
        if player := record.seats[seat].human:
            yield Occasion(player, kind, str(name), time)

    if record.status == "finished":
        for seat in range(len(record.seats)):
            yield from to(seat, "end", "")
    if record.stall:
        for seat in range(len(record.seats)):
            yield from to(seat, "stall", record.stall.since)
    if record.paused:
        return
    for seat, since in record.runs.items():
        if not record.bot_at(seat):
            yield from to(seat, "turn", since)
    for seat in record.proposal.waiting if record.proposal else ():
        yield from to(seat, "undo", record.proposal and record.proposal.id)
    whole = record.terms.clock.seconds * 1000 if record.terms.clock else 0
    for seat, deadline in record.deadlines().items() if whole >= _HOUR_MS else ():
        yield from to(seat, "deadline", deadline, deadline - min(whole // 4, 24 * _HOUR_MS))


class WantedNotices:
    """Follows the feed, and puts each notice in the outbox once."""

    name = "notices"

    def __init__(self, accounts: Accounts, outbox: Outbox) -> None:
        self._accounts = accounts
        self._outbox = outbox

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record = stored.record
        # The outbox forgets what it sent after some weeks, so a rebuild must not notify of old matches.
        happened = record.updated if stored.commit.find(MatchStalled) else record.last_active
        if record.imported or not stored.is_latest or happened < clock.now() - _TOO_OLD_MS:
            return
        for player, kind, name, time in occasions(record):
            account = self._accounts.find(player)
            for channel in account.channels if account else ():
                self._outbox.add(Message(player, channel, kind, name, record.id), time)

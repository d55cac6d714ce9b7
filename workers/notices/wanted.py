"""Which notices a match calls for, as it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.match.record import MatchRecord
from events.engine import Engine
from events.log.loader import Loaded
from events.people.outbox import Message, MessageKind
from events.store import clock
from events.store.store import VIEW_PREFIX

_HOUR_MS = 3600 * 1000
_OLD_NEWS_MS = 7 * 24 * _HOUR_MS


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

    prefix = f"{VIEW_PREFIX}notices:"

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def update(self, loaded: Loaded) -> None:
        # A rebuild meets old matches too, whose notices the outbox has long forgotten.
        if loaded.imported or loaded.record.updated < clock.now() - _OLD_NEWS_MS:
            return
        for player, kind, name, time in occasions(loaded.record):
            account = self._engine.accounts.find(player)
            for channel in account.channels if account else ():
                self._engine.outbox.add(Message(player, channel, kind, name, loaded.record.id), time)

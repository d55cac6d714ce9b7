"""Which notices a match calls for, as it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.match.ledger import Ledger
from events import clock
from events.engine import Engine
from events.loader import Loaded
from events.outbox import Kind, Message
from events.store import VIEW_PREFIX

_HOUR_MS = 3600 * 1000
_OLD_NEWS_MS = 7 * 24 * _HOUR_MS


class Occasion(NamedTuple):
    player: str
    kind: Kind
    name: str
    time: int


def occasions(ledger: Ledger) -> Iterator[Occasion]:
    """They are made from the ledger alone, so a notice cannot hold a secret."""

    def to(seat: int, kind: Kind, name: object, time: int = ledger.updated) -> Iterator[Occasion]:
        if player := ledger.seats[seat].human:
            yield Occasion(player, kind, str(name), time)

    if ledger.status == "finished":
        for seat in range(len(ledger.seats)):
            yield from to(seat, "end", "")
    if ledger.paused:
        return
    for seat, since in ledger.runs.items():
        if not ledger.bot_at(seat):
            yield from to(seat, "turn", since)
    for seat in ledger.proposal.waiting if ledger.proposal else ():
        yield from to(seat, "undo", ledger.proposal and ledger.proposal.id)
    whole = ledger.terms.clock.seconds * 1000 if ledger.terms.clock else 0
    for seat, deadline in ledger.deadlines().items() if whole >= _HOUR_MS else ():
        yield from to(seat, "deadline", deadline, deadline - min(whole // 4, 24 * _HOUR_MS))


class WantedNotices:
    """Follows the feed, and puts each notice in the outbox once."""

    prefix = f"{VIEW_PREFIX}notices:"

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def update(self, loaded: Loaded) -> None:
        # A rebuild meets old matches too, whose notices the outbox has long forgotten.
        if loaded.annex.imported or loaded.ledger.updated < clock.now() - _OLD_NEWS_MS:
            return
        for player, kind, name, time in occasions(loaded.ledger):
            account = self._engine.accounts.find(player)
            for channel in account.channels if account else ():
                self._engine.outbox.add(Message(player, channel, kind, name, loaded.ledger.id), time)

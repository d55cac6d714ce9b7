"""Charges each stored event to whoever gave its command. The host pays for dice and bots."""

from contextlib import suppress

from cachetools import LRUCache, TTLCache, cached

from domain.contract.refusal import Refusal
from domain.match.record import MatchRecord
from events.log.groups import GroupLogs
from events.log.streams import Log
from events.people.usage import BYTES_AN_EVENT, BYTES_WHILE_RUNNING, Charge, Usage
from events.store.store import Store
from projections.stored.projection import StoredCommit

_CHARGES_A_TRIP = 1000


class Charging:
    """It has no generations, since a charge is safe to repeat."""

    name = "usage"

    def __init__(self, store: Store, log: Log, groups: GroupLogs) -> None:
        self._archive, self._usage, self._log, self._groups = store.archive, Usage(store.redis), log, groups
        self._payers_for = cached(TTLCache[object, list[str]](10_000, 600))(self._usage.payers_for)
        self._hosts = LRUCache[str, str](2000)
        self._unsent = LRUCache[tuple[str, str], dict[int, list[Charge]]](16)

    def handle(self, stored: StoredCommit, generation: str) -> None:
        commit, record = stored.commit, stored.record
        if record.imported or self._archive.if_open(record.id):
            return
        host = self._host(record)
        is_own = commit.by and commit.by != record.terms.host and not commit.inherited
        deposit = BYTES_WHILE_RUNNING * ((commit.first == 1) - bool(record.result))
        sizes = [(commit.by if commit.by and is_own else host, len(commit.events) * BYTES_AN_EVENT)]
        unsent = self._unsent.setdefault((record.id, generation), {})
        unsent[commit.version] = [
            Charge(commit.version, payer, size)
            for player, size in sizes + [(host, deposit)] * bool(deposit)
            for payer in self._payers_for(player)
        ]
        if stored.is_latest or len(unsent) >= _CHARGES_A_TRIP:
            self._usage.charge(
                "match", record.id, (each for _, all_ in sorted(unsent.items()) for each in all_)
            )
            self._unsent.pop((record.id, generation), None)

    def _host(self, record: MatchRecord) -> str:
        """A tournament's table may have a host that is nobody. Its organiser pays then."""
        if (host := self._hosts.get(record.id)) is None:
            host, kept = record.terms.host, self._log.secrets(record.id)
            with suppress(Refusal):
                if kept and kept.table and kept.table.group == host:
                    host = self._groups.load(host).host
            self._hosts[record.id] = host
        return host

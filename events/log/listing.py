"""Finds the stored matches from their own keys, and so needs no projection."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from events.store import keys
from events.store.archive import FILE_FIELD
from events.store.keys import Key
from events.store.store import Store
from events.store.text import text_of

_A_TRIP = 200
_TIME = re.compile(rb'.*"time":(\d+),"type":', re.DOTALL)


class LastEvent(NamedTuple):
    match: str
    body: bytes

    @property
    def ends_the_match(self) -> bool:
        return b'"type":"MatchFinished"' in self.body

    @property
    def leaves_it_idle(self) -> bool:
        """The match waits for no move and no dice: it is stalled, or not started."""
        return self.body.endswith(b'"waits":{}}') and not self.ends_the_match

    @property
    def time(self) -> int:
        return int(found[1]) if (found := _TIME.match(self.body)) else 0


def ids_with(store: Store, kind: Key, of_type: str) -> set[str]:
    found = store.redis.scan_iter(kind.pattern, count=1000, _type=of_type)
    return {text_of(key.rpartition(b":")[2]) for key in found}


def match_ids(store: Store) -> set[str]:
    """Every stored match, archived or not."""
    # In this order, since a match may be archived between the two.
    in_redis = ids_with(store, keys.LOG, "stream")
    others = ids_with(store, keys.RECEIPTS, "hash") - in_redis
    return in_redis | _archived(store, others)


def ids_to_check(store: Store) -> list[str]:
    """Also of a match that has a seed and has lost its whole log."""
    return sorted(ids_with(store, keys.SECRETS, "string") | match_ids(store))


def last_events(store: Store) -> Iterator[LastEvent]:
    """Of each match that is in Redis."""
    in_redis = sorted(ids_with(store, keys.LOG, "stream"))
    for match_id, entries in _replies(store, in_redis, "XREVRANGE", keys.LOG, "+", "-", "COUNT", 1):
        for _, fields in entries:
            yield LastEvent(match_id, fields.get(b"events", b"").rpartition(b"\n")[2])


def added_to_since_archived(store: Store) -> set[str]:
    """The archived matches that have chat or rematches in Redis."""
    return _archived(store, ids_with(store, keys.CHAT, "list") | ids_with(store, keys.REMATCHES, "stream"))


def _archived(store: Store, ids: Iterable[str]) -> set[str]:
    return {each for each, name in _replies(store, ids, "HGET", keys.RECEIPTS, FILE_FIELD) if name}


def not_in_redis(store: Store, ids: Iterable[str]) -> set[str]:
    return {each for each, exists in _replies(store, ids, "EXISTS", keys.LOG) if not exists}


def _replies(
    store: Store, ids: Iterable[str], command: str, kind: Key, *more: object
) -> Iterator[tuple[str, Any]]:
    unasked = iter(ids)
    while some := list(islice(unasked, _A_TRIP)):
        batch = store.redis.pipeline(transaction=False)
        for match_id in some:
            batch.execute_command(command, store.match_key(match_id, kind), *more)
        yield from zip(some, batch.execute(), strict=True)

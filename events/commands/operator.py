"""What the operator can do to players and matches. Each act is put on record before it is done.

Bans and removals also go in the record of revocations, so that a restore carries them out again.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from domain.contract.refusal import InvalidRequest, NotFound, Refusal, Unauthorized
from domain.match.outcome import was_played_out
from domain.match.record import MatchRecord
from events.commands.account_steps import AccountSteps, Step
from events.log.due import DUE_KINDS, Due
from events.log.live import Subscriber
from events.log.loader import MATCH_ID, Loader
from events.people.chat import Chat
from events.people.players import UNNAMED, Players, place_of_text
from events.people.usage import Usage
from events.store import clock, keys, revocations
from events.store.archive import FILE_FIELD
from events.store.room import write_even_if_full
from events.store.store import Store
from events.store.text import text_of


class Act(NamedTuple):
    time: str
    by: str
    what: str
    target: str
    reason: str


@dataclass(frozen=True)
class Operator:
    store: Store
    loader: Loader
    subscriber: Subscriber
    by: str
    reason: str = ""

    def note(self, what: str, target: str) -> None:
        act = Act(clock.iso(clock.now()), self.by, what, target, self.reason)
        words = [word for pair in act._asdict().items() for word in pair]
        write_even_if_full(self.store.redis, "XADD", keys.OPERATOR_RECORD(), "*", *words)

    def record(self) -> Iterator[Act]:
        for _, fields in self.store.redis.xrange(keys.OPERATOR_RECORD()):
            yield Act(*(text_of(fields.get(name.encode(), b"")) for name in Act._fields))

    def ban(self, who: str, is_banned: bool) -> None:
        """`who` is the id of a player or of an address."""
        if self.store.redis.sismember(keys.BANS(), who) == is_banned:
            raise InvalidRequest(f"{who} is {'banned already' if is_banned else 'not banned'}.")
        self._do("ban" if is_banned else "unban", who)

    def remove_name(self, player: str, with_texts: bool) -> None:
        self._do("remove-name", player)
        if with_texts:
            self._do("remove-texts", player)
            self.subscriber.announce(player)

    def check_exists(self, match_id: str) -> None:
        """One that has been removed counts, so that a removal which was cut short can be repeated."""
        redis = self.store.redis
        is_known = MATCH_ID.fullmatch(match_id) and (
            redis.exists(*_keys_of(self.store, match_id)) or redis.sismember(keys.REMOVED(), match_id)
        )
        if not is_known:
            raise NotFound(f"No match has the id {match_id[:200]!r}. Nothing was removed.")

    def remove_match(self, match_id: str, unlist: Callable[[str, MatchRecord | None], None]) -> None:
        """`unlist` gets its record, if that can be read."""
        store, redis, record, table = self.store, self.store.redis, None, None
        with suppress(Refusal):
            loaded = self.loader.load(match_id)
            record, table = loaded.record, loaded.secrets.table
        if redis.hexists(self.loader.receipts_key(match_id), FILE_FIELD):
            store.archive.place.check()
        self._do("remove-match", match_id)
        unlist(match_id, record)
        for player in record.people() if record else ():
            redis.hdel(keys.NOTES(player), match_id)
            redis.hdel(keys.SEEN(player), match_id)
            Usage(redis).measure_account(player)
        if table:
            # A tournament then counts the table as having no result.
            write_even_if_full(
                redis, "HINCRBY", keys.GROUPS_DUE(store.partition_of(table.group)), table.group, 1
            )
        if record is None or (record.result and was_played_out(record)):
            # Sums and ratings cannot give back one match.
            write_even_if_full(redis, "INCR", keys.REBUILD_WANTED())
        self.subscriber.announce(match_id)

    def _do(self, what: str, target: str) -> None:
        self.note(what, target)
        # First, so that a crash cannot leave an act done that a restore would undo.
        revocations.note(self.store.redis, target, [what])
        LASTING_ACTS[what](self.store, target)


def _remove_name(store: Store, player: str) -> None:
    with suppress(Unauthorized):
        AccountSteps(store).take(
            player, Step(writes={keys.PROFILE(player): {"name": UNNAMED}}, takes_away=True)
        )
    _erase_from_disk(store)


def _remove_texts(store: Store, player: str) -> None:
    store.redis.unlink(keys.TEXTS(player), keys.NOTES(player))
    Usage(store.redis).measure_account(player)
    _erase_from_disk(store)


def _remove_match(store: Store, match_id: str) -> None:
    redis = store.redis
    # Also if it has no log, since an earlier removal may have stopped before it reached the file.
    is_archived = not redis.exists(store.match_key(match_id, keys.LOG))
    with suppress(Refusal):
        for mark in Chat(store, Players(store)).marks(match_id):
            redis.hdel(*place_of_text(mark))
    write_even_if_full(redis, "SADD", keys.REMOVED(), match_id)
    redis.unlink(*_keys_of(store, match_id))
    for kind in DUE_KINDS:
        Due(store).drop(kind, match_id)
    redis.hdel(keys.DAMAGED(), match_id)
    Usage(redis).release("match", match_id)
    _erase_from_disk(store)
    if is_archived:
        store.archive.place.delete_all_of(match_id)


def _keys_of(store: Store, match_id: str) -> list[str]:
    return [store.match_key(match_id, key) for key in keys.OF_A_MATCH]


def _erase_from_disk(store: Store) -> None:
    write_even_if_full(store.redis, "INCR", keys.ERASED_ON_DISK())


LASTING_ACTS: Mapping[str, Callable[[Store, str], object]] = {
    "ban": lambda store, who: write_even_if_full(store.redis, "SADD", keys.BANS(), who),
    "unban": lambda store, who: store.redis.srem(keys.BANS(), who),
    "remove-name": _remove_name,
    "remove-texts": _remove_texts,
    "remove-match": _remove_match,
}

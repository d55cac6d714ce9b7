"""The lists of matches: each player's, those that wait for them, and the public ones."""

from collections.abc import Sequence
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from domain.contract.game import Result
from domain.match.record import MatchRecord, Seat, Status
from events.people.players import Players
from events.store import clock, keys
from events.store.store import Store
from projections.render.wording import seat_names
from projections.stored import generations
from projections.stored.projection import StoredCommit

Shelf = Literal["waiting", "open", "playing", "finished"]
SHELVES: tuple[Shelf, ...] = get_args(Shelf)

# Puts one match on its lists, and takes it off those where it no longer belongs. An older
# version never replaces a newer, so projectors may overlap and repeat.
_UPDATE_LISTS = """
local match, version, summary = unpack(ARGV, 1, 3)
local old = redis.call('HMGET', KEYS[1], 'version', 'lists')
if old[1] and tonumber(old[1]) > tonumber(version) then return end
for list in string.gmatch(old[2] or '', '%S+') do redis.call('ZREM', list, match) end
for i = 2, #KEYS do redis.call('ZADD', KEYS[i], ARGV[i + 2], match) end
redis.call('HSET', KEYS[1], 'version', version, 'summary', summary, 'lists', table.concat(KEYS, ' ', 2))
"""


class _StoredSummary(Struct, array_like=True):
    id: str
    game: str
    status: Status
    version: int
    updated: int
    seats: tuple[Seat, ...]
    waiting: list[int]
    result: Result | None
    parent: str | None
    stalled: bool = False
    paused: bool = False
    cancelled: bool = False


class ListedMatch(Struct, frozen=True):
    id: str
    game: str
    status: Status
    version: int
    updated: str
    names: list[str | None]
    you: list[int]
    waiting: list[int]
    result: Result | None
    parent: str | None
    stalled: bool
    paused: bool
    cancelled: bool
    """It was ended before it began."""


def awaited_seats(record: MatchRecord) -> list[int]:
    """The people whom the match waits for, to move or to vote."""
    voters = record.proposal.waiting if record.proposal else ()
    return [
        seat for seat in sorted({*record.asked, *voters}) if record.seats[seat].human and not record.paused
    ]


class MatchList:
    name = "{list}"

    def __init__(self, store: Store, players: Players) -> None:
        self._players = players
        self._redis = store.redis
        self._update_lists = self._redis.register_script(_UPDATE_LISTS)

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record = stored.record
        # An import names players of another server, and belongs on nobody's list here.
        if record.imported or not stored.is_latest:
            return
        summary = _StoredSummary(
            id=record.id,
            game=record.terms.game,
            status=record.status,
            version=record.version,
            updated=record.last_active,
            seats=record.seats,
            waiting=awaited_seats(record),
            result=record.result,
            parent=record.terms.parent.id if record.terms.parent else None,
            stalled=record.stall is not None,
            paused=record.paused and not record.result,
            cancelled=_was_cancelled(record),
        )
        lists = _lists_of(record, generation)
        self._update_lists(
            [keys.LISTED_MATCH(generation, record.id), *lists],
            [record.id, record.version, msgspec.json.encode(summary), *lists.values()],
        )

    def of_player(
        self, player: str, shelf: Shelf | None = None, offset: int = 0, limit: int = 50
    ) -> list[ListedMatch]:
        """Those that wait for the player come first, longest waiting first. The others come latest first."""
        generation, ids = self._generation(), list[bytes]()
        for each in [shelf] if shelf else SHELVES:
            if room := limit - len(ids):
                key = keys.PLAYER_MATCHES(generation, player, each)
                ids += self._redis.zrange(key, offset, offset + room - 1, desc=each != "waiting")
                offset = offset and max(0, offset - self._redis.zcard(key))
        return self._summaries(generation, ids, player)

    def count(self, player: str, shelf: Shelf) -> int:
        return int(self._redis.zcard(keys.PLAYER_MATCHES(self._generation(), player, shelf)))

    def waiting_elsewhere(self, player: str, match_id: str) -> int:
        """How many of the player's other matches wait for them."""
        key = keys.PLAYER_MATCHES(self._generation(), player, "waiting")
        count, rank = self._redis.pipeline(transaction=False).zcard(key).zrank(key, match_id).execute()
        return int(count) - (rank is not None)

    def next_waiting(self, player: str | None, other_than: str | None) -> str | None:
        """The match that has waited longest for the player."""
        ids = (
            self._redis.zrange(keys.PLAYER_MATCHES(self._generation(), player, "waiting"), 0, 1)
            if player
            else []
        )
        return next((each for each in map(bytes.decode, ids) if each != other_than), None)

    def public(
        self, player: str | None, status: Status, offset: int = 0, limit: int = 50
    ) -> list[ListedMatch]:
        generation = self._generation()
        ids = self._redis.zrange(
            keys.PUBLIC_MATCHES(generation, status), offset, offset + limit - 1, desc=True
        )
        return self._summaries(generation, ids, player)

    def _generation(self) -> str:
        return generations.current(self._redis, self.name)

    def _summaries(
        self, generation: str, match_ids: Sequence[bytes], player: str | None
    ) -> list[ListedMatch]:
        batch = self._redis.pipeline(transaction=False)
        for match_id in match_ids:
            batch.hget(keys.LISTED_MATCH(generation, match_id.decode()), "summary")
        stored = [msgspec.json.decode(each, type=_StoredSummary) for each in batch.execute() if each]
        names = self._players.names({seat.player for each in stored for seat in each.seats if seat.player})
        return [
            ListedMatch(
                id=each.id,
                game=each.game,
                status=each.status,
                version=each.version,
                updated=clock.iso(each.updated),
                names=seat_names(each.seats, names),
                you=[number for number, seat in enumerate(each.seats) if player and seat.player == player],
                waiting=each.waiting,
                result=each.result,
                parent=each.parent,
                stalled=each.stalled,
                paused=each.paused,
                cancelled=each.cancelled,
            )
            for each in stored
        ]


def _lists_of(record: MatchRecord, generation: str) -> dict[str, int]:
    """Each with the time by which the match is sorted there."""
    open_seats = [number for number, seat in enumerate(record.seats) if seat.is_open]
    is_kept = record.terms.held and open_seats and all(record.terms.held[seat] for seat in open_seats)
    is_listed = record.terms.visibility == "public" and not (is_kept or _was_cancelled(record))
    lists = {keys.PUBLIC_MATCHES(generation, record.status): record.last_active} if is_listed else {}
    for player in record.people():
        awaited = [seat for seat in awaited_seats(record) if record.seats[seat].player == player]
        asked = [record.asked[seat].started for seat in awaited if seat in record.asked]
        shelf = keys.PLAYER_MATCHES(generation, player, "waiting" if awaited else record.status)
        lists[shelf] = min(asked, default=record.last_active)
    return lists


def _was_cancelled(record: MatchRecord) -> bool:
    return record.status == "finished" and record.started is None

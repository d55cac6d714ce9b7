"""The lists of matches: each player's, those that wait for them, and the public ones."""

from collections.abc import Sequence
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from domain.contract.game import Result
from domain.match.record import MatchRecord, Seat, Status
from events.log.loader import Loaded
from events.people.players import Players
from events.store import clock, keys
from events.store.store import Store
from projections.render.wording import seat_names

Shelf = Literal["waiting", "open", "playing", "finished"]
SHELVES: tuple[Shelf, ...] = get_args(Shelf)

# Puts one match on its lists, and takes it off those where it no longer belongs. An older
# version never replaces a newer, so projectors may overlap and repeat.
_UPDATE_LISTS = """
local match, version, summary, time = unpack(ARGV, 1, 4)
local old = redis.call('HMGET', KEYS[1], 'version', 'lists')
if old[1] and tonumber(old[1]) > tonumber(version) then return end
for list in string.gmatch(old[2] or '', '%S+') do redis.call('ZREM', list, match) end
for i = 2, #KEYS do redis.call('ZADD', KEYS[i], time, match) end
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

    def update(self, loaded: Loaded) -> None:
        # An import names players of another server, and belongs on nobody's list here.
        if loaded.imported:
            return
        record = loaded.record
        summary = _StoredSummary(
            id=record.id,
            game=record.terms.game,
            status=record.status,
            version=record.version,
            updated=record.updated,
            seats=record.seats,
            waiting=awaited_seats(record),
            result=record.result,
            parent=record.terms.parent.id if record.terms.parent else None,
        )
        names = [keys.LISTED_MATCH(record.id), *self._lists_of(record)]
        self._update_lists(names, [record.id, record.version, msgspec.json.encode(summary), record.updated])

    def of_player(
        self, player: str, shelf: Shelf | None = None, offset: int = 0, limit: int = 50
    ) -> list[ListedMatch]:
        """Those that wait for the player come first, longest waiting first. The others come latest first."""
        found: list[ListedMatch] = []
        for each in [shelf] if shelf else SHELVES:
            if len(found) < limit:
                name = keys.PLAYER_MATCHES(player, each)
                found += self._page(name, player, offset, limit - len(found), latest_first=each != "waiting")
                offset = offset and max(0, offset - self.count(player, each))
        return found

    def count(self, player: str, shelf: Shelf) -> int:
        return int(self._redis.zcard(keys.PLAYER_MATCHES(player, shelf)))

    def public(
        self, player: str | None, status: Status, offset: int = 0, limit: int = 50
    ) -> list[ListedMatch]:
        return self._page(keys.PUBLIC_MATCHES(status), player, offset, limit)

    def forks_for(self, player: str, parent: str) -> list[ListedMatch]:
        return self._page(keys.PLAYER_FORKS(player, parent), player, 0, 10)

    def _lists_of(self, record: MatchRecord) -> list[str]:
        awaited = {record.seats[seat].player for seat in awaited_seats(record)}
        names = [keys.PUBLIC_MATCHES(record.status)] if record.terms.visibility == "public" else []
        for player in {record.terms.host, *(seat.player for seat in record.seats if seat.player)}:
            names.append(keys.PLAYER_MATCHES(player, "waiting" if player in awaited else record.status))
            names += [keys.PLAYER_FORKS(player, record.terms.parent.id)] if record.terms.parent else []
        return sorted(names)

    def _page(
        self, name: str, player: str | None, offset: int, limit: int, latest_first: bool = True
    ) -> list[ListedMatch]:
        ids = self._redis.zrange(name, offset, offset + limit - 1, desc=latest_first)
        return self.summaries([match_id.decode() for match_id in ids], player)

    def summaries(self, match_ids: Sequence[str], player: str | None) -> list[ListedMatch]:
        batch = self._redis.pipeline(transaction=False)
        for match_id in match_ids:
            batch.hget(keys.LISTED_MATCH(match_id), "summary")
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
            )
            for each in stored
        ]

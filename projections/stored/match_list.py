"""The lists of matches: each player's, those that wait for them, and the public ones."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from domain.bots import BotName
from domain.contract.game import Result
from domain.contract.refusal import InvalidRequest
from domain.match.record import MatchRecord, Seat, Status
from events.log.feed import read_feed
from events.people.players import Players
from events.people.typed_text import reads_as
from events.store import clock, keys
from events.store.dates import ALWAYS, Dates
from events.store.store import Store
from projections.render.wording import seat_names
from projections.stored import generations
from projections.stored.match_search import Search, indexes_of, page_of
from projections.stored.projection import StoredCommit

Shelf = Literal["waiting", "open", "playing", "finished"]
SHELVES: tuple[Shelf, ...] = get_args(Shelf)

_LISTING = re.compile(r"([0-9a-f]{16})\.(\d{1,9})\.(\d{1,16})")
_EVERY = 10**9
_LISTING_SECONDS = 3600
_A_TRIP = 500

# Puts one match on its lists, and takes it off those where it no longer belongs. An older
# version never replaces a newer, so projectors may overlap and repeat.
# KEYS: the summaries, each match's lists, the games, then the lists. A finished match never moves again.
_UPDATE_LISTS = """
local match, version, summary, game, is_finished = unpack(ARGV, 1, 5)
local old = redis.call('HGET', KEYS[1], match)
if old and tonumber(string.match(old, '^%d+')) > tonumber(version) then return end
local wanted = {}
redis.call('SADD', KEYS[3], game)
for i = 4, #KEYS do
  wanted[KEYS[i]] = true
  redis.call('ZADD', KEYS[i], ARGV[i + 2], match)
end
for list in string.gmatch(redis.call('HGET', KEYS[2], match) or '', '%S+') do
  if not wanted[list] then redis.call('ZREM', list, match) end
end
redis.call('HSET', KEYS[1], match, version .. ' ' .. summary)
if is_finished == '1' then return redis.call('HDEL', KEYS[2], match) end
redis.call('HSET', KEYS[2], match, table.concat(KEYS, ' ', 4))
"""


class _StoredSummary(Struct, array_like=True):
    game: str
    status: Status
    updated: int
    seats: list[tuple[str | None, BotName | None, bool, bool]]
    """Each seat's fields without their names, since this stays in memory for ever."""
    waiting: list[int]
    result: Result | None
    parent: str | None
    stalled: bool = False
    paused: bool = False
    cancelled: bool = False
    scenario: str | None = None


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
    scenario: str | None
    """The scripted position from which it starts."""


class Matches(Struct, frozen=True):
    matches: list[ListedMatch]
    next: str | None
    """Give it as `after`, for the next page. Null on the last."""


def awaited_seats(record: MatchRecord) -> list[int]:
    """The people whom the match waits for, to move or to vote."""
    voters = record.proposal.waiting if record.proposal else ()
    return [
        seat for seat in sorted({*record.asked, *voters}) if record.seats[seat].human and not record.paused
    ]


class MatchList:
    name = "{list}"

    def __init__(self, store: Store, players: Players) -> None:
        self._store, self._players = store, players
        self._redis = store.redis
        self._update_lists = self._redis.register_script(_UPDATE_LISTS)

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record = stored.record
        # An import names players of another server, and belongs on nobody's list here.
        if record.imported or not stored.is_latest:
            return
        summary = _StoredSummary(
            game=record.terms.game,
            status=record.status,
            updated=record.last_active,
            seats=list(map(msgspec.structs.astuple, record.seats)),
            waiting=awaited_seats(record),
            result=record.result,
            scenario=record.terms.scenario,
            parent=record.terms.parent.id if record.terms.parent else None,
            stalled=record.stall is not None,
            paused=record.paused and not record.result,
            cancelled=_was_cancelled(record),
        )
        lists = _lists_of(record, generation)
        self._update_lists(
            [*(key(generation) for key in (keys.SUMMARIES, keys.LISTED_ON, keys.LISTED_GAMES)), *lists],
            [
                record.id,
                record.version,
                msgspec.msgpack.encode(summary),
                summary.game,
                int(bool(record.result)),
                *lists.values(),
            ],
        )
        played = {each.player for each in record.tenures_in_play() if each.player and _is_listed(record)}
        for player, name in self._players.names(played).items():
            self._redis.zadd(_namesakes(generation, name), {player: record.created}, gt=True)

    def forget(self, match_id: str, record: MatchRecord | None) -> None:
        """For a match that the operator removes. Lists pass over one that has no summary."""
        generation = self._generation()
        lists = (self._redis.hget(keys.LISTED_ON(generation), match_id) or b"").decode().split()
        for each in [*lists, *(_lists_of(record, generation) if record else ())]:
            self._redis.zrem(each, match_id)
        for key in (keys.SUMMARIES, keys.LISTED_ON):
            self._redis.hdel(key(generation), match_id)

    def of_player(self, player: str, shelf: Shelf | None = None, limit: int = 50) -> list[ListedMatch]:
        """Those that wait for the player come first, longest waiting first. The others come latest first."""
        generation, ids = self._generation(), list[str]()
        for each in [shelf] if shelf else SHELVES:
            ids += self._shelf(generation, player, each, limit - len(ids))
        return self._summaries(generation, ids, player)

    def may_be_in(self, player: str) -> set[str]:
        """Their matches, and all that the lists have yet to take in. For decisions that must miss none."""
        generation = self._generation()
        after, has_more = generations.checkpoints(self._redis, self.name, generation), True
        ids = {each.decode() for each in self._redis.hkeys(keys.FAILED_FROM(self.name, generation))}
        while has_more:
            spans, checkpoints, has_more = read_feed(self._store, after)
            ids, after = ids | spans.keys(), after | checkpoints
        return ids | {each for shelf in SHELVES for each in self._shelf(generation, player, shelf, _EVERY)}

    def page_of_player(
        self, player: str, shelf: Shelf | None, after: str | None, offset: int = 0, limit: int = 50
    ) -> Matches:
        """In the order of `of_player`, as that was when the first page was read."""
        generation = self._generation()
        finished = keys.PLAYER_MATCHES(generation, player, "finished")
        unfinished, start, until = self._listing(generation, player, shelf, after)
        start, offset = start + offset, max(0, start + offset - len(unfinished))
        ids, following = unfinished[start : start + limit], None
        if start + limit < len(unfinished):
            name = hashlib.sha256(" ".join(unfinished).encode()).hexdigest()[:16]
            self._redis.set(keys.LISTING(player, name), " ".join(unfinished), ex=_LISTING_SECONDS)
            following = f"{name}.{start + limit}.{until}"
        elif len(ids) == limit:
            following = f"{until}-0" if self._redis.zcount(finished, 0, until - 1) else None
        else:
            cursor = None if after is None or _LISTING.fullmatch(after) else after
            older, following = page_of(
                self._redis, [finished], Dates(0, until), cursor, offset, limit - len(ids)
            )
            ids += older
        return Matches(self._summaries(generation, ids, player), following)

    def _listing(
        self, generation: str, player: str, shelf: Shelf | None, after: str | None
    ) -> tuple[list[str], int, int]:
        """The unfinished matches, how many have been listed, and a time before which the rest ended."""
        if after is None:
            finished = keys.PLAYER_MATCHES(generation, player, "finished")
            last = (
                self._redis.zrange(finished, -1, -1, withscores=True) if shelf in (None, "finished") else []
            )
            shelves = [each for each in SHELVES[:-1] if shelf in (None, each)]
            ids = [match for each in shelves for match in self._shelf(generation, player, each, 2**31)]
            return list(dict.fromkeys(ids)), 0, int(last[0][1]) + 1 if last else 0
        if not (cursor := _LISTING.fullmatch(after)):
            return [], 0, ALWAYS.until
        if (kept := self._redis.get(keys.LISTING(player, cursor[1]))) is None:
            raise InvalidRequest("That page of your matches is over an hour old. Start from the first again.")
        return kept.decode().split(), int(cursor[2]), int(cursor[3])

    def _shelf(self, generation: str, player: str, shelf: Shelf, most: int) -> list[str]:
        key = keys.PLAYER_MATCHES(generation, player, shelf)
        return [
            each.decode()
            for each in (self._redis.zrange(key, 0, most - 1, desc=shelf != "waiting") if most else ())
        ]

    def running(self, player: str) -> list[str]:
        generation = self._generation()
        return [
            match
            for shelf in ("waiting", "playing")
            for match in self._shelf(generation, player, shelf, 2**31)
        ]

    def waiting_for(self, player: str) -> list[str]:
        """The match that has waited longest is first."""
        return self._shelf(self._generation(), player, "waiting", 2**31)

    def find(
        self, search: Search, caller: str | None, after: str | None = None, offset: int = 0, limit: int = 50
    ) -> Matches:
        generation = self._generation()
        found = page_of(
            self._redis, search.indexes(self._redis, generation, caller), search.dates, after, offset, limit
        )
        return Matches(self._summaries(generation, found.ids, caller), found.next)

    def every(self, search: Search, caller: str | None) -> Iterator[str]:
        after = None
        while True:
            indexes = search.indexes(self._redis, self._generation(), caller)
            ids, after = page_of(self._redis, indexes, search.dates, after, 0, _A_TRIP)
            yield from ids
            if after is None:
                return

    def players_called(self, name: str) -> list[str]:
        """Those who have played in public under this name, and still have it. The latest come first."""
        ids = [
            each.decode()
            for each in self._redis.zrange(_namesakes(self._generation(), name), 0, _A_TRIP, desc=True)
        ]
        names = self._players.names(ids)
        return [each for each in ids if each in names and _folded(names[each]) == _folded(name)]

    def _generation(self) -> str:
        return generations.current(self._redis, self.name)

    def _summaries(self, generation: str, match_ids: Sequence[str], player: str | None) -> list[ListedMatch]:
        found = self._redis.hmget(keys.SUMMARIES(generation), match_ids) if match_ids else []
        stored = [
            (match_id, *_decoded(each)) for match_id, each in zip(match_ids, found, strict=True) if each
        ]
        names = self._players.names({holder for *_, each in stored for holder, *_ in each.seats if holder})
        return [
            ListedMatch(
                id=match_id,
                game=each.game,
                status=each.status,
                version=version,
                updated=clock.iso(each.updated),
                names=seat_names([Seat(*seat) for seat in each.seats], names),
                you=[number for number, seat in enumerate(each.seats) if player and seat[0] == player],
                waiting=each.waiting,
                result=each.result,
                parent=each.parent,
                stalled=each.stalled,
                paused=each.paused,
                cancelled=each.cancelled,
                scenario=each.scenario,
            )
            for match_id, version, each in stored
        ]


def _decoded(stored: bytes) -> tuple[int, _StoredSummary]:
    version, _, summary = stored.partition(b" ")
    return int(version), msgspec.msgpack.decode(summary, type=_StoredSummary)


def _lists_of(record: MatchRecord, generation: str) -> dict[str, int]:
    """Each with the time by which the match is sorted there."""
    lists = indexes_of(record, generation, _is_listed(record))
    for player in record.people():
        awaited = [seat for seat in awaited_seats(record) if record.seats[seat].player == player]
        asked = [record.asked[seat].started for seat in awaited if seat in record.asked]
        shelf = keys.PLAYER_MATCHES(generation, player, "waiting" if awaited else record.status)
        lists[shelf] = min(asked, default=record.last_active)
    return lists


def _folded(name: str) -> str:
    return reads_as(name.strip().casefold())


def _namesakes(generation: str, name: str) -> str:
    """The hash is too short to tell a name from, so nothing of an erased one stays."""
    return keys.PUBLIC_PLAYERS(generation, hashlib.sha256(_folded(name).encode()).hexdigest()[:3])


def _is_listed(record: MatchRecord) -> bool:
    open_seats = [number for number, seat in enumerate(record.seats) if seat.is_open]
    is_kept = record.terms.held and open_seats and all(record.terms.held[seat] for seat in open_seats)
    return record.terms.visibility == "public" and not (is_kept or _was_cancelled(record))


def _was_cancelled(record: MatchRecord) -> bool:
    return record.status == "finished" and record.started is None

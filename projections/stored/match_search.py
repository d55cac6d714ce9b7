"""The indexes by which matches are found, and paging through one.

A match's place in an index never changes, so a page neither skips nor repeats, whatever happens meanwhile.
Indexes stay in memory for ever, so they do not overlap: a search merges one for each game and visibility.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, NamedTuple

from domain.contract.refusal import InvalidRequest
from domain.match.record import MatchRecord, Status
from events.store import keys
from events.store.dates import ALWAYS, Dates

_CURSOR = re.compile(r"(\d{1,16})-([\w-]{1,64})")


@dataclass(frozen=True)
class Search:
    """A finished match's date is its end. With any other status, it is when the match was made."""

    status: Literal[Status, "any"] = "any"
    game: str | None = None
    player: str | None = None
    dates: Dates = ALWAYS

    def indexes(self, redis: Any, generation: str, caller: str | None) -> list[str]:
        """Only a player's search for themselves finds matches that are not public."""
        scopes = [True, False] if self.player and self.player == caller else [True]
        games = [self.game] if self.game else map(bytes.decode, redis.smembers(keys.LISTED_GAMES(generation)))
        return [
            _index(generation, listed, self.player, self.status, game)
            for listed, game in product(scopes, games)
        ]


class Found(NamedTuple):
    ids: list[str]
    next: str | None


def indexes_of(record: MatchRecord, generation: str, is_listed: bool) -> dict[str, int]:
    """Each with the match's time there."""
    played = {each.player for each in record.tenures_in_play() if each.player}
    times = {"any": record.created, record.status: record.updated if record.result else record.created}
    return {
        _index(generation, is_listed, player, status, record.terms.game): time
        for player, (status, time) in product([*played, *[None] * is_listed], times.items())
    }


def page_of(
    redis: Any, indexes: Sequence[str], dates: Dates, after: str | None, offset: int, limit: int
) -> Found:
    """Latest first. `after` is an earlier page's `next`."""
    latest, passed = dates.until - 1, offset
    if after is not None:
        if not (cursor := _CURSOR.fullmatch(after)):
            raise InvalidRequest("`after` must be the `next` of an earlier page.")
        if int(cursor[1]) <= latest:
            latest = int(cursor[1])
            passed += sum(each >= cursor[2] for _, each in _merged(redis, indexes, latest, latest, 0, -1))
    # Which of several indexes hold the matches to pass over is known only once they are merged.
    skipped = passed if len(indexes) == 1 else 0
    found = _merged(redis, indexes, latest, dates.since, skipped, passed - skipped + limit + 1)[
        passed - skipped :
    ]
    page = found[:limit]
    return Found([each for _, each in page], "{}-{}".format(*page[-1]) if len(found) > limit else None)


def _merged(
    redis: Any, indexes: Sequence[str], latest: int, earliest: int, skipped: int, most: int
) -> list[tuple[int, str]]:
    batch = redis.pipeline(transaction=False)
    for index in indexes:
        batch.zrevrangebyscore(index, latest, earliest, skipped, most, withscores=True)
    return sorted(
        ((int(time), each.decode()) for page in batch.execute() for each, time in page), reverse=True
    )


def _index(generation: str, is_listed: bool, player: str | None, status: str, game: str) -> str:
    return keys.MATCH_INDEX(generation, f"{'all' if is_listed else 'own'}:{player or ''}:{status}:{game}")

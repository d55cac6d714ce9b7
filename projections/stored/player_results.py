"""The projection behind player pages: the finished matches that each person saw to the end."""

from typing import NamedTuple

import msgspec

from events.engine import Engine
from events.log.loader import Loaded
from events.store.store import VIEW_PREFIX
from projections.analytics.match_history import Company, MatchHistory, is_open_to_all
from projections.analytics.rated import why_unrated


class PlayerResult(NamedTuple):
    match: str
    game: str
    ended: int
    public: bool
    players: int
    company: Company
    won: bool | None
    """None if the player had rival seats of their own, or it was a fork or had its own content pack."""
    unrated: str | None


class PlayerResults:
    prefix = f"{VIEW_PREFIX}{{careers}}:"

    def __init__(self, engine: Engine) -> None:
        self._redis = engine.store.redis

    def update(self, loaded: Loaded) -> None:
        record, terms = loaded.record, loaded.record.terms
        people = {seat.player for seat in record.seats if seat.player}
        if not (is_open_to_all(record) and record.result and people) or loaded.imported:
            return
        history = MatchHistory.of(loaded)
        for player in people if history.was_played_out else ():
            seat, *more_seats = record.seats_of(player)
            appearance = PlayerResult(
                match=record.id,
                game=terms.game,
                ended=record.updated,
                public=terms.visibility == "public",
                players=terms.players,
                company=history.company(),
                won=None if more_seats or terms.parent or terms.pack else seat in record.result.winners,
                unrated=why_unrated(history),
            )
            self._redis.hset(self._key(player), record.id, msgspec.json.encode(appearance))

    def of(self, player: str) -> list[PlayerResult]:
        """Latest first."""
        found = [
            msgspec.json.decode(each, type=PlayerResult) for each in self._redis.hvals(self._key(player))
        ]
        return sorted(found, key=lambda each: (each.ended, each.match), reverse=True)

    def _key(self, player: str) -> str:
        return f"{self.prefix}player:{player}"

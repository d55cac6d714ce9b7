"""The projection behind player pages: the finished matches that each person saw to the end."""

from typing import NamedTuple

import msgspec

from events.log.loader import Loaded
from events.store import keys
from events.store.store import Store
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
    """None if the player held several seats, or the match was a fork or had its own content pack."""
    unrated: str | None


class PlayerResults:
    name = "{careers}"

    def __init__(self, store: Store) -> None:
        self._redis = store.redis

    def update(self, loaded: Loaded) -> None:
        record, terms = loaded.record, loaded.record.terms
        people = {seat.player for seat in record.seats if seat.player}
        if not (is_open_to_all(record) and record.result and people) or loaded.imported:
            return
        history = MatchHistory.of(loaded)
        for player in people if history.was_played_out else ():
            seat, *more_seats = record.seats_of(player)
            result = PlayerResult(
                match=record.id,
                game=terms.game,
                ended=record.updated,
                public=terms.visibility == "public",
                players=terms.players,
                company=history.company(),
                won=None if more_seats or terms.parent or terms.pack else seat in record.result.winners,
                unrated=why_unrated(history),
            )
            self._redis.hset(keys.PLAYER_RESULTS(player), record.id, msgspec.json.encode(result))

    def of(self, player: str) -> list[PlayerResult]:
        """Latest first."""
        found = [
            msgspec.json.decode(each, type=PlayerResult)
            for each in self._redis.hvals(keys.PLAYER_RESULTS(player))
        ]
        return sorted(found, key=lambda each: (each.ended, each.match), reverse=True)

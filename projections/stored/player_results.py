"""The projection behind player pages: the finished matches that each person played in."""

from typing import NamedTuple

import msgspec

from domain.match.outcome import Company, company, is_open_to_all, was_played_out, why_unrated
from events.store import keys
from events.store.store import Store
from projections.stored import generations
from projections.stored.projection import StoredCommit


class PlayerResult(NamedTuple):
    match: str
    game: str
    ended: int
    public: bool
    players: int
    company: Company
    won: bool | None
    """None if the player held several seats or was replaced, or the match was a fork or had its own pack."""
    unrated: str | None


class PlayerResults:
    name = "{careers}"

    def __init__(self, store: Store) -> None:
        self._redis = store.redis

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record, terms = stored.record, stored.record.terms
        if not (record.result and is_open_to_all(record) and was_played_out(record)) or record.imported:
            return
        tenures = record.tenures_in_play()
        for player in {each.player for each in tenures if each.player}:
            own = [each for each in tenures if each.player == player]
            last, has_several = own[-1], len({each.seat for each in own}) > 1
            counts = not (has_several or terms.parent or terms.pack or last.why == "replaced")
            result = PlayerResult(
                match=record.id,
                game=terms.game,
                ended=record.updated,
                public=terms.visibility == "public",
                players=terms.players,
                company=company(record),
                won=(last.until is None and last.seat in record.result.winners) if counts else None,
                unrated=why_unrated(record),
            )
            self._redis.hset(keys.PLAYER_RESULTS(generation, player), record.id, msgspec.json.encode(result))

    def of(self, player: str) -> list[PlayerResult]:
        """Latest first."""
        key = keys.PLAYER_RESULTS(generations.current(self._redis, self.name), player)
        found = [msgspec.json.decode(each, type=PlayerResult) for each in self._redis.hvals(key)]
        return sorted(found, key=lambda each: (each.ended, each.match), reverse=True)

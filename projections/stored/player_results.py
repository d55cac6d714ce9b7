"""The projection behind player pages: the finished matches that each person played in."""

from typing import NamedTuple

import msgspec

from domain.contract.game import Finish
from domain.match.outcome import Company, company, is_open_to_all, was_played_out, why_unrated
from domain.match.ranking import starters, starters_places
from events.store import keys
from events.store.store import Store
from projections.stored import generations
from projections.stored.projection import StoredCommit


class Opponent(NamedTuple):
    who: str
    """A player's id, or such as "bot:standard"."""
    lead: int
    """How many places ahead of them the player finished."""


class PlayerResult(NamedTuple):
    match: str
    game: str
    ended: int
    public: bool
    players: int
    company: Company
    finish: Finish | None
    """None if the player held several seats or was replaced, or the match was a fork or had its own pack."""
    unrated: str | None
    seat: int
    opponents: list[Opponent]
    """Those who began the match in the other seats. Whoever took a seat over has none."""


class PlayerResults:
    name = "{careers}"

    def __init__(self, store: Store) -> None:
        self._redis = store.redis

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record, terms = stored.record, stored.record.terms
        if not (record.result and is_open_to_all(record) and was_played_out(record)) or record.imported:
            return
        tenures, starts, places = record.tenures_in_play(), starters(record), starters_places(record)
        for player in {each.player for each in tenures if each.player}:
            own = [each for each in tenures if each.player == player]
            last, has_several = own[-1], len({each.seat for each in own}) > 1
            counts = not (has_several or terms.parent or terms.pack or last.why == "replaced")
            rivals = [each for each in starts if each.player != player] if own[0] in starts else []
            result = PlayerResult(
                match=record.id,
                game=terms.game,
                ended=record.updated,
                public=terms.visibility == "public",
                players=terms.players,
                company=company(record),
                finish=("loss" if last.until else record.result.finish_of(last.seat)) if counts else None,
                unrated=why_unrated(record),
                seat=last.seat,
                opponents=[
                    Opponent(each.player or f"bot:{each.bot}", places[each.seat] - places[last.seat])
                    for each in rivals
                ],
            )
            self._redis.hset(
                keys.PLAYER_RESULTS(generation, player), record.id, msgspec.msgpack.encode(result[1:])
            )

    def has_any(self, player: str) -> bool:
        return bool(self._redis.exists(self._key(player)))

    def _key(self, player: str) -> str:
        return keys.PLAYER_RESULTS(generations.current(self._redis, self.name), player)

    def of(self, player: str) -> list[PlayerResult]:
        """Latest first."""
        found = [
            msgspec.convert([match_id.decode(), *msgspec.msgpack.decode(rest)], PlayerResult)
            for match_id, rest in self._redis.hgetall(self._key(player)).items()
        ]
        return sorted(found, key=lambda each: (each.ended, each.match), reverse=True)

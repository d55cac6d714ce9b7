"""The projection behind player pages: the finished matches that each person saw to the end."""

from typing import NamedTuple

import msgspec

from events.engine import Engine
from events.loader import Loaded
from events.store import VIEW_PREFIX
from projections.analytics.rated import why_unrated
from projections.analytics.story import Company, Story, is_open_to_all


class Appearance(NamedTuple):
    match: str
    game: str
    ended: int
    public: bool
    players: int
    company: Company
    won: bool | None
    """None if the player had rival seats of their own, or it was a fork or had its own content pack."""
    unrated: str | None


class Careers:
    prefix = f"{VIEW_PREFIX}{{careers}}:"

    def __init__(self, engine: Engine) -> None:
        self._redis = engine.store.redis

    def update(self, loaded: Loaded) -> None:
        ledger, terms = loaded.ledger, loaded.ledger.terms
        people = {seat.player for seat in ledger.seats if seat.player}
        if not (is_open_to_all(ledger) and ledger.result and people) or loaded.annex.imported:
            return
        story = Story.of(loaded)
        for player in people if story.was_played_out else ():
            seat, *more_seats = ledger.seats_of(player)
            appearance = Appearance(
                match=ledger.id,
                game=terms.game,
                ended=ledger.updated,
                public=terms.visibility == "public",
                players=terms.players,
                company=story.company(),
                won=None if more_seats or terms.parent or terms.pack else seat in ledger.result.winners,
                unrated=why_unrated(story),
            )
            self._redis.hset(self._key(player), ledger.id, msgspec.json.encode(appearance))

    def of(self, player: str) -> list[Appearance]:
        """Latest first."""
        found = [msgspec.json.decode(each, type=Appearance) for each in self._redis.hvals(self._key(player))]
        return sorted(found, key=lambda each: (each.ended, each.match), reverse=True)

    def _key(self, player: str) -> str:
        return f"{self.prefix}player:{player}"

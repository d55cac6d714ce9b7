"""Remembers whose each token is, so that a move takes one trip to Redis."""

import time

from domain.memo import Memo
from events.log.live import EVERY_MATCH, Published, Subscriber
from events.people.players import Players, token_id

_SECONDS = 10
"""The longest that a revocation goes unnoticed, if its message is lost with no sign of a gap."""


class KnownTokens:
    def __init__(self, players: Players, subscriber: Subscriber, hears_in_order: bool) -> None:
        self._players, self._subscriber, self._hears_in_order = players, subscriber, hears_in_order
        self._known = Memo[str, tuple[str, float]](20_000)
        self._last_heard = Memo[str, float](20_000)
        self._last_gap = 0.0
        subscriber.on_message(self._hear)

    def owner_of(self, token: str) -> str | None:
        hashed, now = token_id(token), time.monotonic()
        if self._subscriber.is_listening and (known := self._known[hashed]):
            player, asked = known
            if asked > max(now - _SECONDS, self._last_gap, self._last_heard[player] or 0):
                return player
        if (owner := self._players.owner_of(token)) and self._hears_in_order:
            self._subscriber.start()
            self._known.keep(hashed, (owner, now))
        return owner

    def _hear(self, published: Published) -> None:
        """A revocation is published under its player's id."""
        if published.match_id == EVERY_MATCH:
            self._last_gap = time.monotonic()
        elif published.entry is None:
            self._last_heard.keep(published.match_id, time.monotonic())

"""Which matches' bots move next, and for how long they may think."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from cachetools import LRUCache, TTLCache

from events.log.loader import Loader

MOST_THINKING_SECONDS = 0.8
"""Leaves room, within a second, for the search's last iteration and the append."""


class _Whose(NamedTuple):
    player: str
    is_waiting: bool
    """False for the host of a match of bots alone."""


class BotTurns:
    """Each round serves every waiting person once, in about a second. Others get what is left."""

    def __init__(self, loader: Loader, move: Callable[[str, float], bool]) -> None:
        """`move` gives False if another worker has the match."""
        self._loader, self._move, self._seconds, self._rounds = loader, move, MOST_THINKING_SECONDS, 0
        self._known: TTLCache[str, _Whose] = TTLCache(20_000, 10)
        self._taken: TTLCache[str, bool] = TTLCache(1000, MOST_THINKING_SECONDS)
        self._served_in = LRUCache[str, int](10_000)
        self.someone_waits = False
        self.has_time_to_spare = True
        """Whether this round has room for bots that play alone, and for the coach."""

    def next_round(self, due: Sequence[str]) -> list[str]:
        """`due` has the longest waiting first."""
        first: dict[_Whose, str] = {}
        for match_id in sorted(due, key=self._taken.__contains__):
            first.setdefault(self._whose(match_id), match_id)
        chosen = [match_id for whose, match_id in first.items() if whose.is_waiting]
        self._rounds, self.someone_waits = self._rounds + 1, bool(chosen)
        hosts = [whose for whose in first if not whose.is_waiting]
        # Now and then even on a busy server, so that none waits for ever.
        self.has_time_to_spare = not chosen or self._rounds % 10 == 0
        if hosts and self.has_time_to_spare:
            host = min(hosts, key=lambda whose: self._served_in.get(whose.player, 0))
            self._served_in[host.player] = self._rounds
            chosen.append(first[host])
        self._seconds = MOST_THINKING_SECONDS / max(1, len(chosen))
        return chosen

    def move(self, match_id: str) -> None:
        if not self._move(match_id, self._seconds):
            self._taken[match_id] = True

    def _whose(self, match_id: str) -> _Whose:
        if (known := self._known.get(match_id)) is None:
            # A match that cannot be read goes first, and moving in it then finds the cause.
            known = _Whose(match_id, True)
            with suppress(Exception):
                record = self._loader.load(match_id).record
                person = next((seat.human for seat in record.seats if seat.human), None)
                known = _Whose(person or record.terms.host, person is not None)
            self._known[match_id] = known
        return known

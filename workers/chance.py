"""Resolves dice, draws and hazards. Nothing else does."""

from collections.abc import Iterable

from cachetools import LRUCache

from domain.match.play import resolve_chance
from domain.match.record import MatchRecord
from events.engine import Engine
from events.log.live import Published
from events.log.writer import Command

_LONGEST_RUN = 25
_MATCHES_HEARD = 1000


def resolve_due_chance(engine: Engine, match_id: str) -> None:
    """A run of rolls that follow from one another, but not so many that other matches wait long."""
    for _ in range(_LONGEST_RUN):
        record = engine.loader.load(match_id).record
        if record.waits.on != "chance" or record.is_at_limit:
            return
        # Decided afresh on whatever the match then waits for, so a rewind in between is safe.
        engine.writer.execute(match_id, _command(record), lambda now: resolve_chance(now.match))


class Roller:
    """Rolls for many matches in one trip, as the news says that their dice are due."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # Held until dice are due, and then folded at one go.
        self._heard = LRUCache[str, list[Published]](_MATCHES_HEARD)

    def roll(self, news: Iterable[Published]) -> bool:
        """Says whether every roll was stored."""
        moved = {}
        for each in news:
            earlier = self._heard.get(each.match_id, [])[-_LONGEST_RUN:]
            moved[each.match_id] = self._heard[each.match_id] = [*earlier, each]
        decided = []
        for match_id, heard in moved.items():
            if heard[-1].rolling:
                self._heard.pop(match_id, None)
                loaded = self._engine.loader.after(match_id, heard)
                if not loaded.record.is_at_limit and (decision := resolve_chance(loaded.match)):
                    decided.append((loaded, decision, _command(loaded.record)))
        return all(self._engine.writer.try_each(decided))


def _command(record: MatchRecord) -> Command:
    return Command(f"chance {record.version}")

"""Resolves dice, draws and hazards. Nothing else does."""

from collections.abc import Iterable

from domain.match.play import resolve_chance
from domain.match.scripted import scripted_outcome
from domain.match.upkeep import review_if_in_doubt
from events.log.live import Published
from events.log.loader import Loader
from events.log.match_writer import MatchWriter
from events.log.writer import Command


class Roller:
    def __init__(self, loader: Loader, writer: MatchWriter) -> None:
        self._loader = loader
        self._writer = writer

    def roll(self, published: Iterable[Published]) -> bool:
        """Rolls once for each of these matches that has dice due. False if another command got in first."""
        decided = []
        for match_id, last in {each.match_id: each for each in published}.items():
            if last.rolling:
                loaded = self._loader.after(match_id, [last])
                match = loaded.match
                if not match.record.is_at_limit and (
                    decision := review_if_in_doubt(match)
                    or resolve_chance(match, scripted_outcome(match, loaded.history))
                ):
                    decided.append((loaded, decision, Command(f"chance {loaded.record.version}")))
        return all(self._writer.try_each(decided))

    def roll_for(self, match_id: str) -> None:
        self.roll([Published(match_id, rolling=True)])

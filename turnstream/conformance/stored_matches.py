"""What the installed code would make of a match in a store. It only reads: it saves no snapshot."""

from collections import deque
from dataclasses import dataclass

from domain.match import upkeep
from domain.match.engine_events import MatchFinished
from domain.match.match import Match
from domain.match.server_events import MatchStalled
from events.exports.format import header_of
from events.log.loader import Loader
from events.log.snapshots import Snapshots
from events.log.streams import Log
from events.packs.stored import StoredPacks
from events.store.archive.files import ArchiveUnavailable
from events.store.connection import REDIS_ERRORS
from events.store.store import Store
from turnstream.conformance.reopening import Incompatible, reopened


@dataclass(frozen=True)
class Finding:
    match: str
    game: str = "unknown game"
    fault: str | None = None
    """Why it would not open or go on."""
    new_rules: str | None = None


class StoredMatches:
    def __init__(self, store: Store) -> None:
        self._log, self._packs = Log(store, records_damage=False), StoredPacks(store)
        self._loader = Loader(self._log, Snapshots(store, self._log), self._packs)

    def ids(self) -> list[str]:
        return list(self._log.match_ids())

    def examine(self, match_id: str) -> Finding:
        game = Finding.game
        try:
            blank = self._loader.blank(match_id).match
            game, pack = blank.record.terms.game, self._packs.get(blank.record.terms.content)
            # An import may have been let in without its rules being checked.
            check_rules = not blank.record.imported
            steps = reopened(
                header_of(blank, "", {}, pack), blank.seed, self._log.forwards(match_id), check_rules
            )
            return _going_on(deque(steps, maxlen=1).pop())
        except Incompatible as fault:
            return Finding(match_id, game, str(fault))
        except (ArchiveUnavailable, *REDIS_ERRORS):
            raise
        except Exception as error:
            return Finding(match_id, game, f"Its log cannot be read: {error}")


def _going_on(match: Match) -> Finding:
    record = match.record
    if record.status != "playing" or record.is_at_limit:
        return Finding(record.id, record.terms.game)
    decision = upkeep.as_installed(match)
    if stalled := decision.find(MatchStalled):
        seats = ", ".join(map(str, stalled.seats)) or "any"
        why = (
            f"there is no legal action for seat {seats}" if stalled.why == "no_action" else "the rules raise"
        )
        return Finding(record.id, record.terms.game, f"It would stall after event {record.version}: {why}.")
    if record.rules == match.rules_version:
        return Finding(record.id, record.terms.game)
    then = ", and end at once" if decision.find(MatchFinished) else ""
    change = f"It will go from rules version {record.rules} to {match.rules_version}{then}."
    return Finding(record.id, record.terms.game, new_rules=change)

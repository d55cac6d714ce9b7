"""Carries classes and tournaments on: results, new rounds, and whatever a crash cut short."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from cachetools import TTLCache

from domain.contract.refusal import NotFound
from domain.match.engine_events import MatchFinished, MatchStarted, SeatTaken
from domain.match.table_events import SeatHandedOver
from events.commands.groups.pupils import PupilCommands
from events.commands.groups.tournaments import TournamentCommands
from events.log.groups import GroupLogs
from events.log.streams import Log
from events.people.usage import BYTES_AN_EVENT, Usage
from events.store import clock
from events.store.connection import REDIS_ERRORS
from projections.stored.projection import StoredCommit

logger = logging.getLogger(__name__)

_BYTES_A_GROUP = 10_000
_RETRY_SECONDS, _JUST_NOW_MS = 30, 60_000


@dataclass(eq=False)
class GroupKeeper:
    """As a projection, it marks a group as due when one of its matches ends, or gets a player."""

    log: Log
    logs: GroupLogs
    tournaments: TournamentCommands
    pupils: PupilCommands
    usage: Usage
    name = "groups"

    def __post_init__(self) -> None:
        self._failed: TTLCache[str, bool] = TTLCache(10_000, _RETRY_SECONDS)

    def handle(self, stored: StoredCommit, generation: str) -> None:
        commit, record = stored.commit, stored.record
        if not any(isinstance(each, MatchFinished | SeatTaken | SeatHandedOver) for each in commit.events):
            return
        if (kept := self.log.secrets(record.id)) and kept.table:
            self.logs.mark_due(kept.table.group)
            # No command of the class's made a rematch. A rebuild must not switch it again.
            if (
                record.terms.rematch_of
                and commit.find(MatchStarted)
                and commit.time > clock.now() - _JUST_NOW_MS
            ):
                with suppress(NotFound):
                    self.pupils.classes.switch_as_the_others(self.logs.load(kept.table.group), record)

    def mark_all(self) -> None:
        """What is due is in no backup, so each start looks at every group once."""
        for group_id in self.logs.ids():
            self.logs.mark_due(group_id)

    def work(self) -> None:
        for group_id, marks in self.logs.due():
            if group_id not in self._failed and self._advanced(group_id):
                self.logs.done(group_id, marks)

    def _advanced(self, group_id: str) -> bool:
        try:
            group = self.tournaments.log.make_tables(self.logs.load(group_id))
            self.usage.set_cost(
                "group", group.id, group.host, _BYTES_A_GROUP + group.version * BYTES_AN_EVENT
            )
            if group.is_class:
                self.pupils.classes.enrol_the_seated(group)
                self.pupils.classes.tidy(group)
                self.pupils.finish_deletion(group)
            else:
                self.tournaments.advance(group)
        except REDIS_ERRORS:
            raise
        except NotFound:
            pass
        except Exception as error:
            # Such as one whose game is missing. It must not hold up the others.
            logger.error("Group %s is set aside for %d s: %r", group_id, _RETRY_SECONDS, error)
            self._failed[group_id] = True
            return False
        return True

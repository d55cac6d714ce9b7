"""Gives up a seat that was taken so shortly before its account was deleted that no list showed it yet."""

from dataclasses import dataclass

from domain.match.engine_events import MatchCreated, SeatTaken
from domain.match.table_events import SeatHandedOver
from events.commands.matches import MatchCommands
from events.people.players import Players
from projections.stored.projection import StoredCommit


@dataclass(frozen=True)
class Departures:
    """It must follow the match list in order. Then either the deletion finds the match, or this does."""

    players: Players
    matches: MatchCommands
    name = "departures"

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record, cause = stored.record, stored.commit.cause
        if record.imported or not isinstance(cause, MatchCreated | SeatTaken | SeatHandedOver):
            return
        player = record.terms.host if isinstance(cause, MatchCreated) else cause.player
        if player and not self.players.named(player):
            self.matches.withdraw(player, record.id)

"""The engine's events for what happens to a match from outside: upgrades, missing games and restores."""

from typing import Any

from msgspec.structs import replace

from domain.match.engine_events import EngineEvent
from domain.match.record import MatchRecord, Restored, Stall, StallCause
from domain.pieces.words import listed, who


class MatchRulesChanged(EngineEvent, frozen=True):
    """The versions are equal if the game's code has changed what it asks without raising its version."""

    old: int
    new: int

    def apply(self, state: MatchRecord) -> None:
        # The new rules may have secrets where the old had none.
        state.terms = replace(state.terms, has_secrets=state.terms.has_secrets or None)

    def sentence(self, content: Any) -> str:
        versions = "" if self.old == self.new else f" from edition {self.old} to edition {self.new}"
        return f"The game's rules change{versions}. The moves so far stand."


class MatchStalled(EngineEvent, frozen=True):
    """The match waits for nobody, and its clocks stop, until it is rewound or its game is mended."""

    why: StallCause
    seats: tuple[int, ...] = ()

    def apply(self, state: MatchRecord) -> None:
        state.stall = Stall(self.why, state.version)

    def sentence(self, content: Any) -> str:
        causes = {
            "no_action": f"the rules leave {listed(map(who, self.seats)) or 'everyone'} with no legal action",
            "game_unavailable": "its game is not available on this server",
            "rules_failed": "the game's rules fail at this position",
        }
        return f"The match cannot go on: {causes[self.why]}."


class MatchRecovered(EngineEvent, frozen=True):
    def sentence(self, content: Any) -> str:
        return "The game is working again, and the match goes on."


class MatchRestored(EngineEvent, frozen=True):
    """If the match had ended since the backup, its seed is public, and its dice can be foreseen."""

    def apply(self, state: MatchRecord) -> None:
        state.restored = Restored(state.restored.since if state.restored else state.version, state.updated)

    def sentence(self, content: Any) -> str:
        return "The match is restored from a backup. Any later moves are lost."


class MatchCalledOff(EngineEvent, frozen=True):
    seat: int

    def sentence(self, content: Any) -> str:
        return f"{who(self.seat)} calls the match off."


class MatchExpired(EngineEvent, frozen=True):
    def sentence(self, content: Any) -> str:
        return "The match is cancelled, since it has waited so long to begin."


UPKEEP = (MatchRulesChanged, MatchStalled, MatchRecovered, MatchRestored)
"""Each begins a command that the server gives of its own accord."""

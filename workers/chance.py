"""Resolves dice, draws and hazards. Nothing else does."""

from domain.match.play import resolve_chance
from events.engine import Engine
from events.writer import Command

_LONGEST_RUN = 25


def resolve_due_chance(engine: Engine, match_id: str) -> None:
    """A run of rolls that follow from one another, but not so many that other matches wait long."""
    for _ in range(_LONGEST_RUN):
        ledger = engine.loader.load(match_id).ledger
        if ledger.waits.on != "chance" or ledger.is_at_limit:
            return
        # Decided afresh on whatever the match then waits for, so a rewind in between is safe.
        engine.writer.execute(
            match_id, Command(f"chance {ledger.version}"), lambda now: resolve_chance(now.match)
        )

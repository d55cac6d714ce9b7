"""Attends to turn clocks that have run out."""

from domain.match import clocks
from events.engine import Engine
from events.log.writer import Command
from events.store import clock
from events.store.uptime import BEAT_SECONDS


def attend_deadline(engine: Engine, match_id: str) -> None:
    record = engine.loader.load(match_id).record
    # Judged as of the web servers' last sign of life: if they are down, nobody is late.
    now = min(clock.now(), engine.uptime.known_until())
    if not any(deadline <= now for deadline in record.deadlines().values()):
        engine.due.postpone("deadline", match_id, clock.now() + BEAT_SECONDS * 1000)
        return
    outages = engine.uptime.outages_since(min(asked.started for asked in record.asked.values()))
    engine.writer.execute(
        match_id,
        Command(f"deadline {record.version}"),
        lambda loaded: clocks.attend(loaded.match, now, outages),
    )

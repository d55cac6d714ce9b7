"""Handles turn clocks that have run out."""

from domain.match import clocks, upkeep
from events.log.due import Due
from events.log.loader import Loader
from events.log.match_writer import MatchWriter
from events.log.writer import Command
from events.store import clock
from events.store.uptime import BEAT_SECONDS, Uptime


def handle_deadline(loader: Loader, writer: MatchWriter, due: Due, uptime: Uptime, match_id: str) -> None:
    record = loader.load(match_id).record
    # Time counts only up to the web servers' last heartbeat, so nobody is late while they are down.
    now = min(clock.now(), uptime.known_until())
    if (deadline := clocks.next_deadline(record)) is None or deadline > now:
        due.postpone("deadline", match_id, clock.now() + BEAT_SECONDS * 1000)
        return
    outages = uptime.outages_since(min((asked.started for asked in record.asked.values()), default=now))
    writer.execute(
        match_id,
        Command(f"deadline {record.version}"),
        # Nobody is late for a move that the installed rules do not let them make.
        lambda loaded: upkeep.review(loaded.match) or clocks.handle_deadlines(loaded.match, now, outages),
    )

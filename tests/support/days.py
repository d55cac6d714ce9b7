from contextlib import contextmanager
from dataclasses import replace

from freezegun import freeze_time

from domain.match.record import Clock
from events.store import clock, keys, uptime
from tests.support.store import StoredMatch

MINUTE, DAY = 60, 24 * 3600


class Days:
    """Time that passes with the server up, or down."""

    def __init__(self, parts, frozen):
        self.parts, self.frozen = parts, frozen
        parts.uptime.beat()

    def match(self, on_expiry="forfeit", players=2):
        return StoredMatch.start(self.parts, players=players, clock=Clock(10 * MINUTE, on_expiry)).roll()

    def up(self, seconds):
        for step in [MINUTE] * (seconds // MINUTE) + [seconds % MINUTE]:
            self.frozen.tick(step)
            self.parts.uptime.beat()
        self.work()

    def quietly(self, seconds):
        """As `up`, but quick enough for days."""
        self.frozen.tick(seconds)
        self.parts.store.redis.set(keys.LAST_HEARTBEAT(), clock.now())
        self.work()

    def down(self, seconds):
        self.frozen.tick(seconds)
        self.work()

    def work(self):
        for kind in ("deadline", "bot", "chance"):
            replace(self.parts.worker_services(), listening_seconds=0).drain(kind)


@contextmanager
def passing(parts, monkeypatch):
    monkeypatch.setattr(uptime, "_LONGEST_GAP_MS", MINUTE * 1000)
    with freeze_time("2030-01-01") as frozen:
        yield Days(parts, frozen)

"""The machine's clock is set back or ahead."""

from dataclasses import replace

import pytest

from api.limits import Limiter
from domain.contract.refusal import TooMany
from events.store import clock, keys
from events.store.leases import take_lease
from tests.api.test_metrics import scrape
from tests.support.days import DAY, MINUTE
from tests.support.inside import Inside
from tests.support.store import StoredMatch

HOUR_MS = 3_600_000


@pytest.fixture
def set_back(monkeypatch):
    now = clock.now
    return lambda: monkeypatch.setattr(clock, "now", lambda: now() - HOUR_MS)


def test_dice_and_bots_go_on_and_the_metrics_show_the_wait(parts, set_back, monkeypatch):
    monkeypatch.setattr("api.metrics._FRESH_SECONDS", 0)
    match = StoredMatch.start(parts, players=1, bots=["bot:random"])
    set_back()
    site = Inside(parts)
    scrape(site)
    figures = scrape(site)
    assert (figures["due_matches", "chance"], round(figures["clock_behind_seconds",], -2)) == (1, 3600)
    assert min(figures["due_oldest_seconds", "chance"], figures["projection_lag_seconds", "list"]) > 0
    for kind in ("chance", "bot"):
        assert parts.sweep() == [kind]
        replace(parts.worker_services(), listening_seconds=0).drain(kind)
    assert list(match.record.waits.questions) == [0]


def test_keys_that_redis_would_keep_for_an_hour_more_stop_nobody(parts):
    redis, limiter = parts.store.redis, Limiter(parts.store.redis)
    assert [take_lease(redis, "lease", 60_000) for _ in range(2)] == [True, False]
    for _ in range(6):
        limiter.count("mails", "ada")
    with pytest.raises(TooMany):
        limiter.count("mails", "ada")
    for key in ("lease", *redis.keys(keys.RATE_LIMITS("*"))):
        redis.pexpire(key, redis.pttl(key) + HOUR_MS)
    assert take_lease(redis, "lease", 60_000)
    limiter.count("mails", "ada")


def test_a_leap_ahead_and_back_forfeits_nobody_and_turn_clocks_then_run_again(parts, days):
    match = days.match()
    days.down(400 * DAY)
    parts.uptime.beat()
    days.frozen.tick(-400 * DAY)
    for _ in range(4):
        parts.uptime.beat()
    assert (match.record.status, parts.uptime.outages_since(0)) == ("playing", [])
    later = days.match()
    days.up(11 * MINUTE)
    assert later.record.status == "finished"


def test_a_machine_that_is_behind_another_does_not_undo_its_heartbeat(parts):
    for step in range(6):
        parts.store.redis.set(keys.LAST_HEARTBEAT(), ahead := clock.now() + HOUR_MS + step)
        parts.uptime.beat()
        assert parts.uptime.known_until() == ahead

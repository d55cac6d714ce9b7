"""Matches that never begin, the feed's length, and when the keeper archives."""

import pytest

from events.exports.format import read_export
from events.exports.verify import verify
from events.log.writer import Command
from events.store import keys
from projections.views.feed_cursor import CursorExpired
from tests.archive.helpers import in_redis, restarted
from tests.support.days import DAY
from tests.support.store import StoredMatch


def unstarted(parts):
    host = parts.commands.players.create("Ada")[0].id
    made = parts.commands.new_matches.create(Command.of(host), "gem-bids", ["me", "open", "open"])
    return StoredMatch(parts, made.id, [host]), made.invite


def project(parts, *projections):
    while parts.projector(*projections).catch_up():
        pass


def pointers(parts):
    return sum(parts.store.redis.xlen(keys.FEED(each)) for each in range(parts.store.partitions))


def test_a_match_that_nobody_joins_for_thirty_days_is_cancelled(parts, days):
    (forgotten, _), (joined, invite), running = unstarted(parts), unstarted(parts), StoredMatch.start(parts)
    days.quietly(29 * DAY)
    parts.commands.matches.join(Command.of(running.people[1]), joined.id, invite)
    parts.housekeeper.expire()
    assert forgotten.record.status == "open"
    days.quietly(DAY + 1)
    parts.housekeeper.expire()
    assert [each.record.status for each in (forgotten, joined, running)] == ["finished", "open", "playing"]
    assert b"MatchExpired" in forgotten.export()
    assert not verify(read_export(forgotten.export())).unjudged


def test_a_clock_that_leaps_ahead_cancels_nothing(parts, days):
    match, _ = unstarted(parts)
    days.down(400 * DAY)
    parts.housekeeper.expire()
    parts.uptime.beat()
    parts.housekeeper.expire()
    assert match.record.status == "open"


def test_a_class_can_be_opened_months_ahead(parts, days):
    teacher = parts.commands.players.create("Teacher")[0].id
    [table] = parts.commands.classes.create(
        Command.of(teacher), game="gem-bids", seats=["open"] * 2, tables=1, title=""
    ).tables
    statuses = []
    for _ in range(2):
        days.quietly(91 * DAY)
        parts.housekeeper.expire()
        statuses.append(parts.loader.load(table.match).record.status)
    assert statuses == ["open", "finished"]


def test_the_feed_keeps_what_a_projection_has_yet_to_read_and_then_lets_old_pointers_go(parts, days):
    # Redis stamps the pointers with the true time, years before the test's.
    StoredMatch.start(parts).play(3)
    count = pointers(parts)
    project(parts, *parts.projections[1:])
    parts.housekeeper.trim_feed()
    assert pointers(parts) == count > 0
    project(parts)
    parts.housekeeper.trim_feed()
    assert pointers(parts) == 0


def test_a_cursor_that_is_too_old_is_told_so_and_one_that_kept_up_goes_on(parts, monkeypatch):
    monkeypatch.setattr("events.log.feed.MOST_POINTERS", 2 * parts.store.partitions)
    feed = parts.queries.feed
    empty = feed.read(None, None, 1000)
    match = StoredMatch.start(parts, visibility="public").play(3)
    begun, caught_up = feed.read(None, None, 1), feed.read(None, None, 1000)
    match.act(next(iter(match.record.waits.questions)))
    project(parts)
    parts.housekeeper.trim_feed()
    assert pointers(parts) == 2
    for page in (empty, begun):
        with pytest.raises(CursorExpired, match="left the feed"):
            feed.read(None, page.next, 1000)
    later = feed.read(None, caught_up.next, 1000).events
    assert [each.seq for each in caught_up.events + later] == list(range(1, match.record.version + 1))
    assert 1 < feed.read(None, None, 1000).events[0].seq < later[0].seq


def test_a_projection_that_starts_afresh_on_a_trimmed_feed_is_rebuilt(parts, days):
    match, lists = StoredMatch.start(parts), parts.queries.match_list
    project(parts)
    parts.housekeeper.trim_feed()
    parts.store.delete_under(keys.PROJECTION(lists.name))
    project(parts)
    parts.rebuild_if_asked()
    assert [each.id for each in lists.of_player(match.people[0])] == [match.id]


@pytest.mark.parametrize(
    ("used", "quota", "leaves"), [(0.1, None, False), (0.75, None, True), (0.1, 1000, True)]
)
def test_a_finished_match_leaves_early_when_redis_or_a_quota_is_filling_up(
    parts, days, tmp_path, used, quota, leaves
):
    parts.store.archive.place.use(str(tmp_path), has_data_folder=False)
    match, keeper = StoredMatch.start(parts).play(99), restarted(parts, player_quota=quota)
    project(parts)
    keeper.store.room.used, housekeeper = used, keeper.housekeeper
    days.quietly(700)
    housekeeper.work_if_due()
    assert (keys.LOG not in in_redis(parts, match.id)) == leaves

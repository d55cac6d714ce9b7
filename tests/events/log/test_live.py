from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import ResponseError

from events.log.live import Published, channel
from events.store import keys
from tests.support.store import StoredMatch, another_process
from workers.chance import Roller


@pytest.fixture
def elsewhere(parts):
    """Another process over the same store."""
    return another_process(parts)


def news_of(parts, match, play):
    with parts.subscriber.watch(match.id) as subscription:
        while Published(match.id) not in subscription.wait(0.1):
            parts.subscriber.announce(match.id)
        play()
        news = []
        while not (news and news[-1].entry.head == match.loaded.hash):
            news += [each for each in subscription.wait(1) if each.entry]
    return news


def test_news_brings_a_cached_match_up_to_date_without_the_store(parts, elsewhere):
    match = StoredMatch.start(parts).roll()
    elsewhere.loader.load(match.id)
    news = news_of(parts, match, lambda: match.play(3))
    expected = match.loaded
    parts.store.redis.flushall()
    for heard in (news, news[:1]):
        loaded = elsewhere.loader.after(match.id, heard)
        assert (loaded.hash, loaded.match.state) == (expected.hash, expected.match.state)


@pytest.mark.parametrize("lost", [0, 1])
def test_a_gap_in_the_news_is_filled_from_the_log(parts, elsewhere, lost):
    match = StoredMatch.start(parts).roll()
    elsewhere.loader.load(match.id)
    news = news_of(parts, match, lambda: match.play(3))
    del news[lost]
    assert elsewhere.loader.after(match.id, news).match.state == match.loaded.match.state


def test_news_that_cannot_be_read_wakes_everyone(parts):
    match = StoredMatch.start(parts).roll()
    with parts.subscriber.watch(match.id) as subscription:
        assert subscription.wait(10) == [Published(match.id)]
        parts.store.redis.publish(channel(parts.store), b"\xc1")
        assert subscription.wait(10) == [Published(match.id)]


def test_a_command_on_a_stale_cache_is_judged_by_the_log(parts, elsewhere):
    match = StoredMatch.start(parts).roll()
    elsewhere.loader.load(match.id)
    match.play(2)
    before = match.record.version
    answer = StoredMatch(elsewhere, match.id, match.people).do("resign", 0)
    assert (answer.version, answer.hash) == (before + 2, match.loaded.hash)


def test_a_log_of_the_same_length_with_another_past_takes_no_append(parts, elsewhere):
    match = StoredMatch.start(parts, players=4).roll()
    key = parts.store.match_key(match.id, keys.LOG)
    saved = parts.store.redis.dump(key)
    match.do("resign", 0)
    elsewhere.loader.load(match.id)
    # As after a failover that lost the last command.
    parts.store.redis.restore(key, 0, saved, replace=True)
    match.do("resign", 1)
    StoredMatch(elsewhere, match.id, match.people).do("resign", 2)
    assert [seat.resigned for seat in elsewhere.loader.load(match.id).record.seats] == [
        False,
        True,
        True,
        False,
    ]
    assert elsewhere.loader.load(match.id).hash == another_process(parts).loader.load(match.id).hash


def test_two_workers_that_hear_the_same_news_roll_once(parts, elsewhere):
    matches = [StoredMatch.start(parts) for _ in range(3)]
    news = [Published(match.id, rolling=True) for match in matches]
    for match in matches:
        elsewhere.loader.load(match.id)
    stale = [Published(match.id, entry=match.entries()[-1], rolling=True) for match in matches]
    assert Roller(parts.loader, parts.writer).roll(news)
    assert not Roller(elsewhere.loader, elsewhere.writer).roll(stale)
    assert [match.record.chances for match in matches] == [1, 1, 1]


def test_each_in_a_batch_gets_its_own_reply_or_error(parts):
    def call(number):
        try:
            return parts.store.batcher.call(*(["ECHO", number] if number % 3 else ["INCRBY", "count", "x"]))
        except ResponseError:
            return None

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(call, range(300)))
    assert replies == [b"%d" % number if number % 3 else None for number in range(300)]

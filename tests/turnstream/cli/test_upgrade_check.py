import re

import pytest

from events.store import keys
from events.store.connection import connect
from tests.release.fixtures import releases
from tests.support.plug_ins import run
from tests.support.store import StoredMatch
from turnstream.launcher.serving import running_redis
from turnstream.settings import Settings


def contents(redis):
    """Each key's value and expiry. DUMP would not do: a hash's order differs after a restart."""
    readers = {
        b"string": redis.get,
        b"hash": redis.hgetall,
        b"set": redis.smembers,
        b"stream": redis.xrange,
        b"list": lambda key: redis.lrange(key, 0, -1),
        b"zset": lambda key: redis.zrange(key, 0, -1, withscores=True),
    }
    return {key: (readers[redis.type(key)](key), redis.pexpiretime(key)) for key in redis.scan_iter()}


@pytest.fixture
def matches(bluff, parts):
    """The ids of three matches, by name."""
    bluff.give_an_option()
    made = {name: StoredMatch.start(parts, "bluff").roll() for name in ("low", "highest", "finished")}
    for name, choices in {"low": (0, 0), "highest": (-1,), "finished": (0, -1)}.items():
        for seat, index in enumerate(choices):
            made[name].act(seat, index)
    return {name: match.id for name, match in made.items()}


@pytest.fixture
def check(parts, redis_url, matches):
    """Gives the exit code, what is said of each match by its name, and the last line."""

    def checked():
        before = contents(parts.store.redis)
        done = run("upgrade-check", "--redis-url", redis_url)
        assert contents(parts.store.redis) == before
        told = dict(re.findall(r"^(\w+) \(.*?\): (.*)", done.stdout, re.MULTILINE))
        named = {name: told[match] for name, match in matches.items() if match in told}
        return done.exit_code, named, done.stdout.splitlines()[-1]

    return checked


def test_unchanged_code_passes_with_a_count(check):
    summary = (
        "Checked 3 matches, and changed nothing. None would fail to open or go on. None will get new rules."
    )
    assert check() == (0, {}, summary)


def test_running_matches_that_will_get_new_rules_are_named(bluff, check):
    bluff.raise_rules_version()
    change = "It will go from rules version 1 to 2."
    assert check()[:2] == (0, {"low": change, "highest": change})


def test_a_match_that_new_rules_would_end_says_so(bluff, check):
    bluff.raise_rules_version()
    bluff.edit("if state.winner is not None:", "if state.winner is not None or state.bid == 24:")
    bluff.edit("Result((state.winner,),", "Result((state.winner or 0,),")
    assert [name for name, told in check()[1].items() if "end at once" in told] == ["highest"]


def test_a_match_with_no_legal_action_fails(bluff, check):
    bluff.strand_the_highest_bid()
    code, told, summary = check()
    assert (code, told["highest"].partition(": ")[2]) == (1, "there is no legal action for seat 1.")
    assert summary.endswith("1 would fail to open or go on. 1 will get new rules.")


def test_a_missing_game_fails_all_its_matches(bluff, check, matches):
    bluff.remove()
    assert check()[:2] == (1, dict.fromkeys(matches, "The game bluff is not installed on this server."))


@pytest.mark.parametrize(
    ("old", "new", "failing", "cause"),
    [
        (
            "    dice: int\n",
            "    dice: int\n    schema_version = 2\n    upcasters = {1: len}\n",
            3,
            "content pack",
        ),
        ("    step: int = 1", "    least: int = 1", 3, "this match's options"),
        ("    winner: int\n", "    victor: int\n", 1, "CupsLifted, cannot be read"),
        ("state.winner = self.winner", "state.winner = self.victor", 1, "CupsLifted, raises AttributeError"),
        ("make {self.total}", "make {self.sum}", 1, "The `sentence` of event"),
        ("View(state.bid,", "View(1 // (24 - state.bid),", 1, "`view` raises ZeroDivisionError"),
        ("int(self.options.step),", "2,", 2, "The outcome has changed, and `rules_version` has not."),
    ],
    ids=["content", "options", "event", "apply", "sentence", "view", "outcome"],
)
def test_each_match_that_would_not_open_is_named_with_its_cause(bluff, check, old, new, failing, cause):
    bluff.edit(old, new)
    code, told, _ = check()
    assert (code, [cause in each for each in told.values()]) == (1, [True] * failing), told


def test_a_damaged_match_does_not_end_the_check(parts, matches, check):
    parts.store.redis.delete(parts.store.match_key(matches["low"], keys.SECRETS))
    code, told, summary = check()
    assert (code, list(told), summary.startswith("Checked 3")) == (1, ["low"], True)


def test_an_empty_redis_is_refused_and_left_empty(parts, redis_url):
    parts.store.redis.flushall()
    done = run("upgrade-check", "--redis-url", redis_url)
    assert (done.exit_code, "no Turnstream store" in done.stderr, parts.store.redis.dbsize()) == (1, True, 0)


def test_a_newer_store_is_refused(parts, redis_url):
    parts.store.redis.hset(keys.STORE(), "format", 99)
    done = run("upgrade-check", "--redis-url", redis_url)
    assert (done.exit_code, "has format 99" in done.stderr) == (1, True)


@pytest.mark.parametrize("release", releases(), ids=lambda release: release.name)
def test_a_releases_data_folder_passes_and_is_not_migrated(release, tmp_path):
    folder = release.unpack("data", tmp_path / "data")

    def stored():
        with running_redis(Settings(data_dir=folder)) as url, connect(url) as redis:
            return contents(redis)

    before, done, after = stored(), run("upgrade-check", "--data-dir", folder), stored()
    assert done.exit_code == 0, done.output
    assert int(done.stdout.partition("Checked ")[2].split()[0]) >= len(release.record["matches"])
    # A key that the release gave an expiry may reach it at any time.
    assert after == {key: held for key, held in before.items() if key in after or held[1] < 0}

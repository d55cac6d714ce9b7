"""Ordinary slips on the command line change nothing, and are told."""

import pytest

from tests.support.outside_redis import refused, run
from tests.support.server import turnstream
from tests.support.store import StoredMatch
from tests.turnstream.launcher.test_data_folder import store_in


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TURNSTREAM_DATA_DIR", str(tmp_path / "default"))


def test_a_typed_folder_wins_over_an_address_in_the_environment(parts, redis_url, tmp_path, monkeypatch):
    StoredMatch.start(parts)
    with store_in(tmp_path / "data"):
        pass
    monkeypatch.setenv("TURNSTREAM_REDIS_URL", redis_url)
    assert "Backed up 0 matches" in run("backup", "folder.backup", "--data-dir", "data").stdout
    assert "Backed up 1 match" in run("backup", "redis.backup").stdout


@pytest.mark.parametrize("command", ["backup b", "restore b", "rebuild", "export m", "upgrade-check"])
def test_a_typed_folder_and_a_typed_address_are_refused_together(command, redis_url):
    assert "Give only one" in refused(*command.split(), "--data-dir", "data", "--redis-url", redis_url)


def test_sql_keeps_both_its_folder_and_an_address_with_a_password(parts, redis_url, tmp_path):
    StoredMatch.start(parts)
    store = "--data-dir", "copies", "--redis-url", f"{redis_url}?password="
    assert turnstream("sql", "--csv", "SELECT count(*) n FROM matches", *store).stdout.split() == ["n", "1"]
    assert list(tmp_path.glob("copies/tables-*"))

"""Ordinary slips on the command line change nothing, and are told."""

import socket

import pytest

from events.store import keys
from tests.release.fixtures import releases
from tests.support import packs
from tests.support.http import until
from tests.support.outside_redis import refused, run
from tests.support.server import turnstream
from tests.support.store import StoredMatch
from tests.turnstream.launcher.test_data_folder import served_once
from turnstream.settings import Settings
from turnstream.wiring import kept_to_its_store


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TURNSTREAM_DATA_DIR", str(tmp_path / "default"))


def test_a_typed_folder_wins_over_an_address_in_the_environment(parts, redis_url, tmp_path, monkeypatch):
    StoredMatch.start(parts)
    served_once(tmp_path / "data")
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


@pytest.fixture
def exported(tmp_path):
    (tmp_path / "match.jsonl").write_bytes(releases()[0].export("rated"))


USING_A_STORE = ["export m", "export --parquet t", "admin reset-link ada", "rebuild", "import match.jsonl"]


@pytest.mark.parametrize("command", [*USING_A_STORE, "sql FROM(matches)"])
def test_no_command_migrates_a_store(command, parts, redis_url, exported):
    redis = parts.store.redis
    redis.hset(keys.STORE(), "format", 1)
    redis.delete(keys.COPY())
    before = set(redis.keys())
    assert "start this release's once" in refused(*command.split(), "--redis-url", redis_url)
    assert (redis.hget(keys.STORE(), "format"), set(redis.keys())) == (b"1", before)


@pytest.mark.parametrize("command", USING_A_STORE)
def test_no_command_makes_a_store(command, parts, redis_url, exported, tmp_path):
    parts.store.redis.flushall()
    assert "no Turnstream data" in refused(*command.split(), "--data-dir", "mistyped")
    assert "no Turnstream store" in refused(*command.split(), "--redis-url", redis_url)
    assert ((tmp_path / "mistyped").exists(), parts.store.redis.dbsize()) == (False, 0)


@pytest.mark.parametrize(
    "command",
    ["backup", "restore", "export --parquet", "simulate celestian --report", "content export celestian"],
)
def test_a_dash_is_not_taken_for_a_name(command, tmp_path):
    assert "standard input or output cannot be used" in refused(*command.split(), "-")
    assert list(tmp_path.iterdir()) == []


def test_a_server_says_when_it_makes_a_store_in_an_outside_redis(parts, redis_url, capsys):
    for is_new in (True, False):
        kept_to_its_store(Settings(redis_url=f"{redis_url}?db=7"))
        assert ("A new, empty store was made in database 7" in capsys.readouterr().out) == is_new


@pytest.mark.parametrize("folder", ["backups", "srv", "srv/data/appendonlydir"])
def test_a_store_is_not_made_among_other_files(folder, tmp_path):
    (tmp_path / "backups").mkdir()
    run("backup", "backups/monday", "--data-dir", served_once(tmp_path / "srv/data"))
    before = sorted(tmp_path.rglob("*"))
    # With its port taken, a server that was not refused would not stay up.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for command in (["restore", "backups/monday"], ["serve", "--port", taken.getsockname()[1]]):
            assert "holds no store, but has other files" in refused(*command, "--data-dir", folder)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_store_is_made_beside_packs_and_what_a_volume_or_a_failed_start_leaves(parts, redis_url, tmp_path):
    run("backup", "monday", "--redis-url", redis_url)
    packs.exported(tmp_path / "data/packs/ours", "celestian")
    for folder in ("lost+found", "empty", "tables-0a1b2c3d"):
        (tmp_path / "data" / folder).mkdir()
    for file in (".env", "lock", "redis.log", "lost+found/1", "tables-0a1b2c3d/events"):
        (tmp_path / "data" / file).touch()
    assert run("restore", "monday", "--data-dir", "data").exit_code == 0


def test_tables_are_not_written_among_other_files(tmp_path):
    before = sorted(served_once(tmp_path / "default").iterdir())
    for command in ("export --parquet", "simulate celestian --matches 1 --out"):
        assert "holds no tables, but has other files" in refused(*command.split(), "default")
    assert sorted((tmp_path / "default").iterdir()) == before


def test_a_reset_link_leads_to_the_address_that_the_server_uses(server):
    server.parts.commands.accounts.set_login(server.person().id, "forgetful", "forgotten words")
    until(lambda: server.parts.store.redis.exists(keys.SITE()))
    command = "admin", "reset-link", "forgetful", "--data-dir", server.folder
    assert run(*command).stdout.startswith(f"http://127.0.0.1:{server.port}/reset/")
    assert run(*command, "--public-url", "https://example.org").stdout.startswith(
        "https://example.org/reset/"
    )

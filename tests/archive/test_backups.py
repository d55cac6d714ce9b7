import io
import shutil

import pytest

from events.log.writer import Command
from events.store import keys
from events.store.backup import restoring
from events.store.backup.file import Reader
from events.store.backup.taking import Backup
from events.store.connection import connect
from tests.archive.helpers import archive, in_redis
from tests.events.store.test_backup import backed_up
from tests.support.outside_redis import refused, run
from tests.support.store import StoredMatch
from turnstream.launcher.serving import opened
from turnstream.settings import Settings


def test_a_backup_holds_the_archive_and_restores_it_beside_a_folder_that_can_be_moved(
    parts, folder, tmp_path
):
    match, store = StoredMatch.start(parts).play(99), ("--redis-url", parts.settings.redis_url)
    whole, file = match.entries(), tmp_path / "today.backup"
    assert run("backup", file, *store).exit_code == 0
    archive(parts)
    parts.commands.chat.say(Command.of(match.people[0]), match.record, "Later")
    # Each replaces the one before: first one from before the match was archived, then one from after.
    assert ["Backed up 1 match" in run("backup", file, *store).output for _ in range(2)] == [True, True]
    shutil.rmtree(folder)
    assert "does not hold their folder" in refused("backup", file, *store)
    assert "Give --archive-url" in refused("restore", file, "--redis-url", f"{store[1]}?db=1")
    assert run("restore", file, "--data-dir", tmp_path / "new").exit_code == 0
    with opened(Settings(data_dir=(tmp_path / "new").rename(tmp_path / "moved"))) as restored:
        assert list(restored.log.forwards(match.id)) == whole
        assert in_redis(restored, match.id) == {keys.RECEIPTS, keys.CHAT, keys.CHAT_RECEIPTS}
        assert [each.id for each in restored.queries.match_list.of_player(match.people[0])] == [match.id]


def test_a_rehearsal_in_the_same_archive_cannot_delete_the_real_stores_files(parts, folder, tmp_path):
    match, rehearsal = StoredMatch.start(parts).play(99), ("--redis-url", f"{parts.settings.redis_url}?db=1")
    archive(parts)
    [own] = folder.rglob("*.gz")
    (file := tmp_path / "today.backup").write_bytes(backed_up(parts.store.redis))
    assert run("restore", file, *rehearsal, "--archive-url", folder).exit_code == 0
    assert len(list(folder.rglob("*.gz"))) == 2
    assert run("admin", "remove-match", match.id, *rehearsal).exit_code == 0
    assert list(folder.rglob("*.gz")) == [own]
    with connect(rehearsal[1]) as redis:
        assert not redis.keys(f"*{match.id}*")


@pytest.mark.parametrize("step", ["_read", "_entries"])
def test_a_match_that_is_archived_while_it_is_being_backed_up_is_whole(parts, folder, monkeypatch, step):
    match, own = StoredMatch.start(parts).play(99), getattr(Backup, step)

    def archive_first(*arguments, **more):
        if match.id in str(arguments[1]):
            archive(parts)
        return own(*arguments, **more)

    monkeypatch.setattr(Backup, step, archive_first)
    assert restoring.check(Reader(io.BytesIO(backed_up(parts.store.redis)))).archived == 1

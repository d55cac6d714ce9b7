"""What a player deletes or revokes leaves the data folder, and does not come back with a restore."""

import shutil
from types import SimpleNamespace

import pytest

from domain.contract.refusal import Refusal
from events.log.writer import Command
from events.people.players import token_id
from events.store import revocations
from events.store.connection import connect
from tests.support.http import until
from tests.support.outside_redis import refused, run
from tests.support.store import StoredMatch, confirm_address
from tests.turnstream.launcher.test_data_folder import store_in
from tests.turnstream.launcher.test_private_redis import running
from turnstream.launcher.append_only_file import newest_part
from turnstream.launcher.data_folder import DataFolder
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.serving import _opened_for_serving
from turnstream.settings import Settings
from turnstream.wiring import Parts

PASSWORD = "correct horse"


def found_in(folder, words):
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return [word for word in words if word.encode() in data]


def test_a_deleted_accounts_words_leave_every_file_of_the_data_folder(tmp_path):
    words = ["Zebedee", "zeb-login", "zeb@example.org", "my secret plan", "a line of chat"]
    with store_in(tmp_path) as parts:
        # Or a search could miss a word that is there.
        parts.store.redis.config_set("rdbcompression", "no")
        match = StoredMatch.start(parts, visibility="public").roll()
        gone, commands = match.people[0], parts.commands
        commands.players.rename(gone, words[0])
        commands.accounts.set_login(gone, words[1], PASSWORD)
        confirm_address(parts, gone, words[2], PASSWORD)
        commands.chat.keep_notes(gone, match.id, words[3])
        commands.chat.say(Command.of(gone), match.record, words[4])
        commands.players.rename(match.people[1], "Keziah")
        match.do("resign", 1)
        parts.projector().catch_up()
    # As a crash, and a kill in the middle of a rewrite, leave them.
    for name in ("torn-end-0a1b2c3d", "temp-rewriteaof-bg-77.aof"):
        shutil.copy(newest_part(tmp_path), tmp_path / name)
    with store_in(tmp_path) as parts:
        parts.store.redis.config_set("rdbcompression", "no")
        parts.commands.accounts.erase(gone)
        assert found_in(tmp_path, words) == words
    assert found_in(tmp_path, [*words, "Keziah"]) == ["Keziah"]


def test_a_running_server_keeps_the_record_of_revocations_up_to_date(server):
    person = server.person()
    assert person.post("/me/deletion", {}).is_success
    until(lambda: any(each.player == person.id for each in PrivateRedis(server.folder).data.revocations()))


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A backup, and the data folder in which people then took things back."""
    top = tmp_path_factory.mktemp("old")
    folder, backup, later = top / "data", top / "monday.backup", top / "tuesday.backup"
    with store_in(folder) as parts:
        commands, accounts, match = parts.commands, parts.queries.accounts, StoredMatch.start(parts).roll()
        gone, guest = match.people
        commands.players.rename(gone, "Zebedee")
        kept, revoked = (commands.tokens.new_token(guest, label) for label in ("kept", "revoked"))
        link = accounts.link(accounts.get(guest), "resume")
        member, other = (commands.players.create(name)[0].id for name in ("Cy", "Di"))
        for player, login in ((member, "member"), (other, "other")):
            commands.accounts.set_login(player, login, PASSWORD)
        confirm_address(parts, member, "lost@example.org", PASSWORD)
        commands.accounts.set_webhook(member, "https://example.org/hook")
        url = parts.settings.redis_url
        assert run("backup", backup, "--redis-url", url).exit_code == 0
        earlier_files = shutil.copytree(folder / "appendonlydir", top / "earlier files")
        commands.accounts.erase(gone)
        commands.tokens.revoke(guest, token_id(revoked))
        commands.accounts.set_email(member, "", PASSWORD)
        commands.accounts.set_webhook(member, "")
        commands.accounts.set_login(member, "member", "a new password", PASSWORD)
        assert run("backup", later, "--redis-url", url).exit_code == 0
    return SimpleNamespace(**locals())


def works(try_it, *arguments):
    try:
        return bool(try_it(*arguments))
    except Refusal:
        return False


def what_works(parts, old):
    accounts, players = parts.queries.accounts, parts.queries.players
    tries = {
        "deleted account": accounts.find(old.gone),
        "revoked token": players.owner_of(old.revoked),
        "old link": works(accounts.follow, old.link, "resume"),
        "old password": works(accounts.authenticate, "member", PASSWORD),
        "old address": accounts.known_as("lost@example.org"),
        "old webhook": accounts.get(old.member).webhook,
        "kept token": players.owner_of(old.kept),
        "kept password": works(accounts.authenticate, "other", PASSWORD),
    }
    return {name for name, worked in tries.items() if worked}


KEPT = {"kept token", "kept password"}


def test_a_restore_finds_the_old_folder_though_it_was_renamed_and_redis_cannot_read_it(old, tmp_path):
    shutil.rmtree(shutil.copytree(old.folder, tmp_path / "data.broken") / "appendonlydir")
    done = run("restore", old.backup, "--data-dir", tmp_path / "data")
    assert f"Carried out 7 later deletions and revocations, from {tmp_path}/data.broken." in done.stdout
    assert found_in(tmp_path / "data", ["Zebedee"]) == []
    with store_in(tmp_path / "data") as parts:
        assert what_works(parts, old) == KEPT
        assert parts.loader.load(old.match.id).record.status == "finished"


def test_a_later_backup_is_a_record_too_and_with_none_the_operator_is_told(old, parts, redis_url, tmp_path):
    def restored(database, *options):
        url = f"{redis_url}?db={database}"
        done = run("restore", old.backup, "--redis-url", url, *options)
        return done.output, what_works(Parts.wire(Settings(redis_url=url)), old)

    assert restored(1, "--revocations-from", old.later)[1] == KEPT
    told, working = restored(2)
    assert ("--revocations-from" in told.partition("Restored")[0], len(working)) == (True, 8)
    line = refused("restore", old.backup, "--redis-url", f"{redis_url}?db=3", "--revocations-from", tmp_path)
    assert "holds no record of the store" in line


def test_a_backup_names_its_folder_so_that_a_restore_anywhere_finds_it(old, tmp_path):
    folder = shutil.copytree(old.folder, tmp_path / "here/data")
    run("backup", tmp_path / "b", "--data-dir", folder)
    assert f"in {folder}." in run("restore", tmp_path / "b", "--data-dir", tmp_path / "far/away").stdout


def test_going_back_to_earlier_files_of_redis_brings_nothing_back(old, tmp_path):
    folder = shutil.copytree(old.folder, tmp_path / "data")
    shutil.rmtree(folder / "appendonlydir")
    shutil.copytree(old.earlier_files, folder / "appendonlydir")
    with running(folder):
        assert what_works(Parts.wire(_opened_for_serving(PrivateRedis(folder), Settings())), old) == KEPT


@pytest.fixture(scope="module")
def backed_up_folder(tmp_path_factory):
    top = tmp_path_factory.mktemp("backed-up")
    with store_in(top / "data") as parts:
        people = {name: parts.commands.players.create(name)[0].id for name in ("Ada", "Bo", "Cy")}
    return top / "data", people


@pytest.fixture
def copies(backed_up_folder, tmp_path):
    """The folder `data` and its backup, beside which more copies are made."""
    folder, people = backed_up_folder
    shutil.copytree(folder, tmp_path / "data")
    run("backup", tmp_path / "backup", "--data-dir", tmp_path / "data")

    def delete(name, folder):
        with store_in(tmp_path / folder) as parts:
            parts.commands.accounts.erase(people[name])

    def restore(folder, *options):
        return run("restore", tmp_path / "backup", "--data-dir", tmp_path / folder, *options)

    def deleted_in(folder):
        gone = {each.player for each in DataFolder(tmp_path / folder).revocations()}
        return {name for name, player in people.items() if player in gone}

    return SimpleNamespace(delete=delete, restore=restore, deleted_in=deleted_in)


@pytest.mark.parametrize("how", ["restored", "copied"])
def test_a_folder_that_may_be_a_rehearsal_stops_a_restore_until_the_real_one_is_named(copies, tmp_path, how):
    if how == "restored":
        copies.restore("rehearsal")
    else:
        shutil.copytree(tmp_path / "data", tmp_path / "rehearsal")
    copies.delete("Ada", "rehearsal")
    copies.delete("Bo", "data")
    done = copies.restore("new")
    assert (done.exit_code, (tmp_path / "new").exists()) == (1, False)
    assert f"in {tmp_path}/rehearsal, and it cannot be told" in done.stderr
    assert f"--revocations-from for each folder that was real, with {tmp_path}/data." in done.stderr
    copies.restore("new", "--revocations-from", tmp_path / "data")
    assert copies.deleted_in("new") == {"Bo"}


@pytest.mark.parametrize("how", ["restored", "copied"])
def test_a_rehearsals_backup_does_not_replace_the_real_folders(copies, tmp_path, how):
    if how == "restored":
        assert "a file of their own" in copies.restore("rehearsal").stdout
    else:
        shutil.copytree(tmp_path / "data", tmp_path / "rehearsal")
    back_up = "backup", tmp_path / "backup", "--data-dir"
    assert f"another copy of this store, in {tmp_path}/data," in refused(*back_up, tmp_path / "rehearsal")
    assert run(*back_up, tmp_path / "data").exit_code == 0


def test_a_folder_that_is_renamed_or_restored_in_its_place_keeps_its_backups_file(copies, tmp_path):
    back_up = "backup", tmp_path / "backup", "--data-dir", tmp_path / "renamed"
    (tmp_path / "data").rename(tmp_path / "renamed")
    assert run(*back_up).exit_code == 0
    (tmp_path / "renamed").rename(tmp_path / "old")
    assert "a file of their own" not in copies.restore("renamed").stdout
    assert run(*back_up).exit_code == 0


def test_a_rehearsal_is_passed_over_if_the_backed_up_store_was_served_after_it(copies, tmp_path):
    copies.restore("rehearsal")
    copies.delete("Ada", "rehearsal")
    with store_in(tmp_path / "data") as parts:
        parts.uptime.beat()
    run("backup", tmp_path / "backup", "--data-dir", tmp_path / "data")
    copies.delete("Bo", "data")
    assert f"Took nothing from {tmp_path}/rehearsal" in copies.restore("new").stdout
    assert copies.deleted_in("new") == {"Bo"}


def test_deletions_are_carried_out_along_a_chain_of_restores(copies, tmp_path):
    copies.delete("Ada", "data")
    (tmp_path / "data").rename(tmp_path / "first")
    copies.restore("data")
    copies.delete("Bo", "data")
    (tmp_path / "data").rename(tmp_path / "second")
    for broken in ("first", "second"):
        shutil.rmtree(tmp_path / broken / "appendonlydir")
    copies.restore("third")
    copies.delete("Cy", "third")
    copies.restore("fourth")
    assert copies.deleted_in("fourth") == {"Ada", "Bo", "Cy"}


def test_carrying_out_a_revocation_again_records_no_new_one(old, parts, redis_url):
    run("restore", old.backup, "--redis-url", f"{redis_url}?db=1", "--revocations-from", old.folder)
    with connect(f"{redis_url}?db=1") as redis:
        recorded = [each for _, each in revocations.stored(redis)]
    assert sorted(recorded) == sorted(DataFolder(old.folder).revocations())

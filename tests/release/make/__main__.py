import gzip
import json
import lzma
import shutil
import tarfile
import tempfile
import time
from pathlib import Path

import click

from tests.release.fixtures import INERT, RELEASES
from tests.release.make import matches
from tests.release.make.accounts import make_accounts
from tests.release.make.answers import record_answers
from tests.release.make.club import Club
from tests.release.make.installation import OLDEST_REDIS, Installation, output_of
from tests.release.make.manual import keep_programs
from tests.release.make.packs import write_packs
from tests.support.http import ok
from tests.support.receivers import Mailbox
from tests.support.server import ROOT


@click.command()
@click.argument("commit")
def main(commit):
    """Write the fixtures of the release at COMMIT. Those that exist are never written again."""
    whole = output_of("git", "rev-parse", "--revs-only", f"{commit}^{{commit}}", cwd=ROOT).strip()
    if not whole:
        raise click.ClickException(f"There is no commit {commit}.")
    target = RELEASES / whole[:7]
    if target.exists():
        raise click.ClickException(f"{target} exists. What a release stored must not change.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "fixtures")
        write_fixtures(Installation(whole, Path(scratch)), folder)
        check_for_local_paths(folder, scratch)
        shutil.copytree(folder, target)
    size = sum(file.stat().st_size for file in target.rglob("*") if file.is_file())
    click.echo(f"Wrote {size // 1000} KB to {target}.")


def write_fixtures(installation, folder):
    keep_programs(installation, folder / "manual")
    record = {"packs": write_packs(installation, folder / "packs")}
    tables = installation.scratch / "tables"
    with (
        Mailbox() as mailbox,
        installation.server("club", "--content", folder / "packs", "--smtp-url", mailbox.url) as server,
    ):
        club, store = Club(server), ("--data-dir", server.folder)
        matches.of_every_game(club)
        matches.with_undo_under_way(club)
        matches.with_seats_changing(club)
        matches.with_typed_text(club)
        # Written now, so that the tables are behind the store.
        installation.turnstream("export", "--parquet", tables, *store)
        matches.on_other_terms(club)
        matches.rated_and_rematched(club)
        matches.of_a_class(club)
        matches.imported(club, installation)
        record["accounts"] = make_accounts(club, mailbox)
        club.note_last_receipts()
        answers = record_answers(club)
        write_exports(club, folder / "exports")
        record["routes"] = routes_of(server)
        record["running_clock"] = matches.with_a_running_clock(club)
        installation.turnstream("backup", folder / "store.backup", *store)
    record |= {
        "made": int(time.time()),
        "people": {name: {"id": each.id, "token": each.token} for name, each in club.people.items()},
        "matches": club.matches,
        "repeats": club.repeats,
    }
    check_redis_version(server.folder)
    archive(server.folder, folder / "data.tar.xz")
    archive(tables, folder / "tables.tar.xz")
    sql = {"as_written": ask_sql(installation, folder, tables)}
    installation.turnstream("export", "--parquet", tables, *store)
    sql["up_to_date"] = ask_sql(installation, folder, tables)
    (folder / "record.json").write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n")
    (folder / "answers.json.xz").write_bytes(lzma.compress(json.dumps({"api": answers, "sql": sql}).encode()))


def write_exports(club, folder):
    folder.mkdir()
    for name, match in club.matches.items():
        if match["status"] == "finished":
            (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(club.host(name).export(), mtime=0))


def routes_of(server):
    paths = ok(server.http.get("/openapi.json"))["paths"]
    return [
        f"{method} {path}" for path, methods in paths.items() for method in methods if method != "parameters"
    ]


def ask_sql(installation, folder, tables):
    answers = {}
    for file in sorted((folder / "manual/sql").iterdir()):
        rows = json.loads(installation.turnstream("sql", "--json", "--from", tables, file.read_text()))
        if not rows:
            raise click.ClickException(
                f"These matches give {file.name} no rows. Run this again, for new dice."
            )
        answers[file.name.removesuffix(INERT)] = rows
    return answers


def archive(folder, file):
    def anonymous(member):
        if member.name.endswith("redis.log"):
            return None
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(file, "w:xz") as tar:
        tar.add(folder, ".", filter=anonymous)


def check_redis_version(data):
    [base] = data.rglob("*.rdb")
    # The file's first field is the writer's version, after one byte for its length.
    version = base.read_bytes().partition(b"redis-ver")[2][1:]
    if not version.startswith(f"{OLDEST_REDIS}.".encode()):
        raise click.ClickException(f"The data folder was not written by Redis {OLDEST_REDIS}.")


def check_for_local_paths(folder, scratch):
    unpack = {".xz": lzma.decompress, ".gz": gzip.decompress, ".backup": gzip.decompress}
    for file in filter(Path.is_file, folder.rglob("*")):
        held = unpack.get(file.suffix, bytes)(file.read_bytes())
        for path in (scratch, ROOT):
            if str(path).encode() in held:
                raise click.ClickException(f"{file.name} holds the path {path}.")


main(prog_name="scripts/make-release-fixtures")

"""`turnstream backup`, `restore` and `rebuild`, which work on the whole store."""

import os
import signal
import socket
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import click
from msgspec.structs import replace
from redis import ResponseError
from tqdm import tqdm

from domain.pieces.words import counted
from events.commands.revoking_again import revoke_again
from events.log.damage import Damaged
from events.log.listing import ids_to_check
from events.log.live import check_channel_rights
from events.log.loader import Loader
from events.log.snapshots import Snapshots
from events.log.streams import Log
from events.migrations import open_store, open_to_read
from events.packs.stored import StoredPacks
from events.store.archive.files import ArchiveUnavailable
from events.store.backup import file as backup_file
from events.store.backup import restoring
from events.store.backup.file import BackupHeader, BadBackup, Reader, Record
from events.store.backup.replacing import mark_backup, what_would_be_lost
from events.store.backup.taking import Backup
from events.store.connection import REDIS_ERRORS, is_full
from events.store.erasing import erase_from_disk
from events.store.format import UnusableStore
from events.store.revocations import Revocation
from turnstream.cli.files import written_whole
from turnstream.cli.options import STORE, NamedPath, with_settings
from turnstream.launcher.data_folder import DataFolder
from turnstream.launcher.memory import limit_lifted
from turnstream.launcher.old_folders import OldFolders, is_of_copy
from turnstream.launcher.serving import opened, running_redis
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts, reach_redis, use_archive
from workers.rebuild import rebuild as rebuild_store
from workers.upkeep import note_restore

_MOST_NAMED = 20
_file = click.argument("file", type=NamedPath(dir_okay=False))


@click.command()
@_file
@with_settings("data_dir", "redis_url", "archive_url")
def backup(settings: Settings, file: Path) -> None:
    """Write all that cannot be made again to FILE. The server may be running."""
    with _explained("No backup was made.", file), _earlier_backup(file) as earlier, _redis(settings) as redis:
        taken = Backup(redis, _bar)
        with suppress(ResponseError):
            use_archive(redis, settings.archive_url, has_data_folder=False)
        log = Log(store := open_to_read(redis))
        damaged = Loader(log, Snapshots(store, log), StoredPacks(store)).damaged(
            _bar(ids_to_check(store), "checking")
        )
        folder = None if settings.redis_url else DataFolder(settings.data_dir)
        if earlier:
            is_own = is_of_copy(earlier.header, taken.header.copy, folder)
            if lost := what_would_be_lost(earlier, redis, partial(_hash_at, log), damaged, is_own):
                advice = (
                    "If this is the store that you meant to back up, name a new file or move that one away."
                )
                raise CannotRun(f"{file} {lost}, and was left alone. {advice}")
        mark_backup(redis)
        header = replace(
            taken.header,
            folder=str(folder.path) if folder else None,
            machine=socket.gethostname(),
            damaged=damaged,
        )
        with written_whole(file.resolve()) as output:
            backup_file.write(output, header, taken)
    what = f"{counted(taken.matches, 'match', 'matches')} and {counted(taken.players, 'player')}"
    click.echo(f"Backed up {what} to {file} ({tqdm.format_sizeof(file.stat().st_size, 'B')}).")
    if damaged:
        raise CannotRun(f"{_set_aside(damaged)} The backup has the damage too, so keep your earlier ones.")


@click.command()
@_file
@click.option(
    "--revocations-from",
    "records",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="The store's old data folder, or a later backup. What was deleted or revoked there stays gone. "
    "Default: the folder that was backed up, and those that replaced it.",
)
@with_settings("data_dir", "redis_url", "archive_url")
def restore(settings: Settings, file: Path, records: tuple[Path, ...]) -> None:
    """Load the backup FILE into a new data folder or an empty Redis. It never replaces data."""
    with _explained("Nothing was restored.", file), file.open("rb") as source:
        if not source.seekable():
            raise CannotRun(f"{file} is read twice, so it must be a file and not a pipe.")
        reader = _ShownReader(source, "checking")
        checked, header, new = restoring.check(reader), reader.header, DataFolder(settings.data_dir)
        if not settings.redis_url:
            new.check_fit_for_a_store()
        elif checked.archived and not settings.archive_url:
            archived = counted(checked.archived, "archived match", "archived matches")
            raise CannotRun(f"It has {archived}. Give --archive-url: a place that every machine can reach.")
        old = OldFolders.find(header, checked, new)
        passed_over, records = [] if records else old.superseded, records or old.to_use()
        later = [each for path in records for each in _revocations_in(path, checked.store_id)]
        restored = old.restored(new, records)
        _warn_of_what_comes_back(header, records)
        with _redis(settings, create=True) as redis, restoring.restoring(redis):
            check_channel_rights(redis)
            use_archive(redis, settings.archive_url, has_data_folder=not settings.redis_url)
            restoring.write(redis, _ShownReader(source, "loading"))
            # No job is queued, so the store's own connection can stand in for the queues'.
            parts = Parts(settings, open_store(redis, restoring=True), redis, requests_jobs=False)
            revoked = revoke_again(parts.store, parts.commands.accounts, later, unsure_from=header.time)
            note_restore(parts.log, parts.writer)
            matches, failed = rebuild_store(
                parts.store, parts.loader, parts.projections, lambda ids: _bar(ids, "matches")
            )
            damaged = list(parts.log.set_aside.all())
            erase_from_disk(redis)
            if not settings.redis_url:
                new.mark_restored(restored)
    click.echo(f"Restored {counted(matches, 'match', 'matches')}, as of {header.began}.")
    if revoked:
        done = counted(revoked, "later deletion or revocation", "later deletions and revocations")
        click.echo(f"Carried out {done}, from {', '.join(map(str, records or [file]))}.")
    elif records:
        click.echo(f"Found no later deletion or revocation on record in {', '.join(map(str, records))}.")
    for folder in passed_over:
        click.echo(f"Took nothing from {folder.path}: the store that was backed up was served after it.")
    if settings.redis_url or not restored.replaces:
        click.echo("This is a new copy of the store, so give its backups a file of their own.")
    _report_failures(damaged, failed, "are not yet in the lists or statistics. Install their games")


def _warn_of_what_comes_back(header: BackupHeader, records: Sequence[Path]) -> None:
    if not records:
        click.echo(
            f"No later record of the store was found, so what was deleted or revoked since {header.began} "
            "will be back. To keep it gone, stop this restore or discard its result, and name the store's "
            "old data folder or a later backup with --revocations-from.",
            err=True,
        )
    if header.store_format == 1:
        click.echo(
            "The release that made this backup kept no record of revocations. Tokens and passwords that were "
            "revoked between the backup and the upgrade will work again, and accounts that were deleted then "
            "may be back.",
            err=True,
        )


def _revocations_in(path: Path, store_id: str | None) -> list[Revocation]:
    if path.is_dir():
        its_id, found = DataFolder(path).store_id, DataFolder(path).revocations()
    else:
        with _explained("", path), path.open("rb") as later:
            its_id, found, *_ = restoring.check(_ShownReader(later, "revocations"))
    if its_id != store_id:
        raise CannotRun(f"{path} holds no record of the store that is in this backup.")
    return found


def _hash_at(log: Log, match_id: str, version: int) -> str:
    with suppress(Damaged):
        return log.hash_at(match_id, version)
    return ""


def _set_aside(damaged: Sequence[str]) -> str:
    shown = ", ".join(damaged[:_MOST_NAMED]) + (", …" if len(damaged) > _MOST_NAMED else "")
    return f"Damage was found in {counted(len(damaged), 'match', 'matches')}, now set aside: {shown}."


def _report_failures(damaged: Sequence[str], failed: int, how: str) -> None:
    faults = [_set_aside(damaged)] if damaged else []
    if failed > len(damaged):
        faults.append(f"{failed - len(damaged)} {how}: a server keeps trying them.")
    if faults:
        raise CannotRun(" ".join(faults))


@click.command()
@with_settings(*STORE)
def rebuild(settings: Settings) -> None:
    """Make snapshots, projections and what is due again, from the logs. The server may be running."""
    with opened(settings) as parts, limit_lifted(parts.store.redis, is_private=not settings.redis_url):
        matches, failed = rebuild_store(
            parts.store, parts.loader, parts.projections, lambda ids: _bar(ids, "matches")
        )
        damaged = list(parts.log.set_aside.all())
    click.echo(f"Rebuilt {counted(matches - failed, 'match', 'matches')}.")
    _report_failures(damaged, failed, "failed. Their logs are untouched")


def _bar(things: Sequence[str], what: str) -> Iterable[str]:
    return tqdm(things, what, unit="", disable=None)


class _ShownReader(Reader):
    def __init__(self, file: IO[bytes], doing: str) -> None:
        super().__init__(file)
        self._file, self._doing = file, doing

    def __iter__(self) -> Iterator[Record]:
        file = self._file
        size = os.fstat(file.fileno()).st_size
        with tqdm(desc=self._doing, total=size, unit="B", unit_scale=True, disable=None) as bar:
            for piece in super().__iter__():
                bar.update(file.tell() - bar.n)
                yield piece
            bar.update(file.tell() - bar.n)


@contextmanager
def _redis(settings: Settings, create: bool = False) -> Iterator[Any]:
    """A plain connection, since opening the store would set one up or migrate it."""
    with running_redis(settings, create) as url, reach_redis(url, patience=5) as redis:
        yield redis


@contextmanager
def _explained(outcome: str, file: Path) -> Iterator[None]:
    # SIGTERM must clean up as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except BadBackup as error:
        raise CannotRun(f"{outcome} {file} {error}.".lstrip()) from error
    except ArchiveUnavailable as error:
        raise CannotRun(f"{outcome} {error.cause}") from error
    except (UnusableStore, CannotRun) as error:
        raise CannotRun(f"{outcome} {error}") from error
    except REDIS_ERRORS as error:
        # A batch's error quotes the command, which may hold a seed.
        cause = (
            "Redis has no room." if is_full(error) else f"Redis failed: {str(error).rpartition('error: ')[2]}"
        )
        raise CannotRun(f"{outcome} {cause}") from error
    except OSError as error:
        raise CannotRun(f"{outcome} {file}: {error.strerror}.") from error
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _earlier_backup(file: Path) -> Iterator[Reader | None]:
    if file.exists() and not file.is_file():
        raise CannotRun(f"{file} is not an ordinary file.")
    if not (file.exists() and file.stat().st_size):
        yield None
        return
    with file.open("rb") as old:
        try:
            earlier = Reader(old)
        except BadBackup as error:
            raise CannotRun(f"{file} exists, and only an earlier backup is replaced.") from error
        yield earlier

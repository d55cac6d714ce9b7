"""`turnstream backup`, `restore` and `rebuild`, which work on the whole store."""

import os
import signal
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import click
from tqdm import tqdm

from domain.pieces.words import counted
from events.migrations import open_store
from events.store.backup import file as backup_file
from events.store.backup import restoring
from events.store.backup.file import BadBackup, Piece, Reader
from events.store.backup.taking import Backup
from events.store.connection import REDIS_ERRORS, is_full
from events.store.format import UnusableStore
from turnstream.cli.options import STORE, with_settings
from turnstream.launcher.serving import opened, running_redis
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts, reach_redis
from workers.rebuild import rebuild as rebuild_store
from workers.review import note_restore

_file = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@click.command()
@_file
@with_settings("data_dir", "redis_url")
def backup(settings: Settings, file: Path) -> None:
    """Write all that cannot be made again to FILE. The server may be running."""
    with _explained("No backup was made.", file):
        _check_replaceable(file)
        with _redis(settings) as redis, _written_whole(file.resolve()) as output:
            taken = Backup(redis, _bar)
            backup_file.write(output, taken.header, taken)
    what = f"{counted(taken.matches, 'match', 'matches')} and {counted(taken.players, 'player')}"
    click.echo(f"Backed up {what} to {file} ({tqdm.format_sizeof(file.stat().st_size, 'B')}).")


@click.command()
@_file
@with_settings("data_dir", "redis_url")
def restore(settings: Settings, file: Path) -> None:
    """Load the backup FILE into a new data folder or an empty Redis. It never replaces data."""
    with _explained("Nothing was restored.", file), file.open("rb") as source:
        if not source.seekable():
            raise CannotRun(f"{file} is read twice, so it must be a file and not a pipe.")
        restoring.check(_ShownReader(source, "checking"))
        with _redis(settings, create=True) as redis, restoring.restoring(redis):
            reader = _ShownReader(source, "loading")
            restoring.write(redis, reader)
            # No job is queued, so the store's own connection can stand in for the queues'.
            parts = Parts(settings, open_store(redis, restoring=True), redis, requests_jobs=False)
            note_restore(parts.log, parts.writer)
            matches, failed = rebuild_store(
                parts.store, parts.loader, parts.projections, lambda ids: _bar(ids, "matches")
            )
    click.echo(f"Restored {counted(matches, 'match', 'matches')}, as of {reader.header.began}.")
    if failed:
        raise CannotRun(
            f"{failed} are not yet in the lists or statistics. Install their games: a server keeps trying."
        )


@click.command()
@with_settings(*STORE)
def rebuild(settings: Settings) -> None:
    """Make snapshots, projections and what is due again, from the logs. The server may be running."""
    with opened(settings) as parts:
        matches, failed = rebuild_store(
            parts.store, parts.loader, parts.projections, lambda ids: tqdm(ids, unit="match")
        )
    click.echo(f"Rebuilt {counted(matches - failed, 'match', 'matches')}.")
    if failed:
        raise CannotRun(f"{failed} failed. Their logs are untouched, and a server keeps trying them.")


def _bar(things: Sequence[str], what: str) -> Iterable[str]:
    return tqdm(things, what, unit="")


class _ShownReader(Reader):
    def __init__(self, file: IO[bytes], doing: str) -> None:
        super().__init__(file)
        self._file, self._doing = file, doing

    def __iter__(self) -> Iterator[Piece]:
        file = self._file
        with tqdm(desc=self._doing, total=os.fstat(file.fileno()).st_size, unit="B", unit_scale=True) as bar:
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
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except BadBackup as error:
        raise CannotRun(f"{outcome} {file} {error}.") from error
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


def _check_replaceable(file: Path) -> None:
    if not file.exists():
        return
    if not file.is_file():
        raise CannotRun(f"{file} is not an ordinary file.")
    if file.stat().st_size:
        with file.open("rb") as old:
            try:
                Reader(old)
            except BadBackup as error:
                raise CannotRun(f"{file} exists, and only an earlier backup is replaced.") from error


@contextmanager
def _written_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file gets its name only when all of it is on disk. Only its owner can read it."""
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name[:100]}.", suffix=".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)

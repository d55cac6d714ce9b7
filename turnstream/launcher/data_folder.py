"""A data folder's locks, and the files in it that are Turnstream's own and not Redis's."""

import fcntl
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from domain.packs.source import BadPack
from domain.plugins.custom_pack import manifest_in
from events.store import keys, revocations
from events.store.identity import copy_id, store_id
from events.store.revocations import ACCOUNT, Revocation
from turnstream.launcher.unused_folder import check_unused
from turnstream.settings import CannotRun

FIRST_COPY = "first"
"""Stands for the copy that no restore made, in backups that have no copy id."""
_ID, _COPY, _RESTORED, _REVOCATIONS = "store-id", "copy-id", "restored", "revocations"
_WITHOUT_A_STORE = re.compile(r"(command\.)?lock|redis\.(log|sock)|tables(-[0-9a-f]{8})?|temp-.*\.(aof|rdb)")
"""What `sql`, or a start that failed, leaves in a folder that has no store yet."""


class Restored(Struct, frozen=True):
    time: int
    of: str = ""
    """The copy whose backup it was made from."""
    replaces: tuple[str, ...] = ()
    """The copies whose place the folder is known to have taken."""


class FolderInUse(CannotRun):
    pass


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._claimed: os.stat_result | None = None
        self._copied_up_to: bytes | None = None

    @property
    def store_id(self) -> str | None:
        """Of the store that it is known to have held."""
        return self._read(_ID)

    @property
    def copies(self) -> set[str]:
        """What a backup that was taken of this folder may name as its copy."""
        return set(filter(None, [self._read(_COPY), None if self.restored else FIRST_COPY]))

    @property
    def restored(self) -> Restored | None:
        """None unless a restore made the folder."""
        stored = self._read(_RESTORED)
        try:
            return msgspec.json.decode(stored, type=Restored) if stored else None
        except msgspec.DecodeError:
            return Restored(0)

    def mark_restored(self, restored: Restored) -> None:
        self._write_whole(_RESTORED, msgspec.json.encode(restored).decode())

    @property
    def has_data(self) -> bool:
        return bool(self.store_id) or os.path.exists(self.path / "appendonlydir")  # noqa: PTH110 - never raises

    def check_fit_for_a_store(self) -> None:
        if not self.has_data:
            check_unused(
                self.path,
                "store",
                lambda path: bool(_WITHOUT_A_STORE.fullmatch(path.name)) or _has_packs(path),
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """For whoever runs its Redis. The system releases the locks however this process ends."""
        with ExitStack() as held:
            with self._explained():
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
                # The folder's own lock cannot be deleted. The file's also holds across a network file system.
                held.callback(os.close, folder := os.open(self.path, os.O_RDONLY))
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                fcntl.flock(held.enter_context((self.path / "lock").open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._claimed = os.fstat(folder)
            yield

    @contextmanager
    def one_command_at_a_time(self) -> Iterator[None]:
        with ExitStack() as held:
            with self._explained():
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock = held.enter_context((self.path / "command.lock").open("a"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print(f"Waiting for another command to finish with {self.path} ...", file=sys.stderr)
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def check_in_place(self) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            if self._claimed is None or os.path.samestat(self.path.stat(), self._claimed):
                return
        raise CannotRun(
            f"The data folder {self.path} was moved or deleted, so the server stops. "
            "If it was moved, nothing is lost: start again with its new path as --data-dir."
        )

    def check_store(self, redis: Any) -> None:
        if self.store_id not in (None, found := store_id(redis)):
            raise CannotRun(
                f"Redis's files in {self.path} hold {'another' if found else 'no'} store, but the folder has "
                f"held store {self.store_id}. Put its own files back, or restore a backup into a new folder."
            )

    def revocations(self) -> list[Revocation]:
        with suppress(FileNotFoundError):
            return revocations.parse((self.path / _REVOCATIONS).read_bytes())
        return []

    def keep_records(self, redis: Any) -> None:
        """Copies the store's ids and its revocations into plain files, which outlast damage to Redis's."""
        if not self.store_id:
            if not (found := store_id(redis)) or redis.exists(keys.RESTORING()):
                return
            self._write_whole(_ID, found)
        if not self._read(_COPY) and (copy := copy_id(redis)):
            self._write_whole(_COPY, copy)
        if not (self.path / _REVOCATIONS).exists():
            self._copied_up_to = None
        unread = list(revocations.stored(redis, self._copied_up_to or b"0"))
        if not unread:
            return
        copied = set() if self._copied_up_to else set(self.revocations())
        if new := [each for _, each in unread if each not in copied]:
            if any(each.what == ACCOUNT for each in new):
                # Any of them may hold what the player wrote.
                for torn_end in self.path.glob("torn-end-*"):
                    torn_end.unlink(missing_ok=True)
            # The first line end closes a line that a crash may have torn.
            self._write(_REVOCATIONS, os.O_APPEND, b"".join([b"\n", *(each.line for each in new)]))
        self._copied_up_to = unread[-1][0]

    def _read(self, name: str) -> str | None:
        with suppress(OSError):
            return (self.path / name).read_text(errors="replace").strip() or None
        return None

    def _write_whole(self, name: str, line: str) -> None:
        self._write(f"{name}.part", os.O_TRUNC, f"{line}\n".encode()).replace(self.path / name)

    def _write(self, name: str, mode: int, data: bytes) -> Path:
        with os.fdopen(os.open(self.path / name, os.O_WRONLY | os.O_CREAT | mode, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return self.path / name

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BlockingIOError as error:
            advice = "Stop the other Turnstream, or pass --data-dir."
            raise FolderInUse(f"The data folder {self.path} is in use. {advice}") from error
        except OSError as error:
            raise CannotRun(f"The data folder {self.path} cannot be used: {error.strerror}.") from error


def _has_packs(path: Path) -> bool:
    with suppress(OSError, BadPack):
        if path.is_dir() and not DataFolder(path).has_data:
            return any(manifest_in(each) for each in (path, *path.iterdir()) if each.is_dir())
    return False


def folders_of(store: str | None, places: list[Path]) -> list[DataFolder]:
    """The data folders of this store that are at these places, or directly in them."""
    paths = set(places)
    for place in places:
        with suppress(OSError):
            paths.update(place.iterdir())
    found = {folder.path: folder for folder in map(DataFolder, filter(os.path.isdir, sorted(paths)))}
    return [folder for folder in found.values() if store and folder.store_id == store]

"""Which of a store's data folders were the real store, and which may be a rehearsal of a restore.

Real are the copy that was backed up, and each that was restored to replace a real one.
"""

import socket
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from events.store import clock
from events.store.backup.file import BackupHeader
from events.store.backup.restoring import Checked
from turnstream.launcher import append_only_file
from turnstream.launcher.data_folder import FIRST_COPY, DataFolder, Restored, folders_of
from turnstream.settings import CannotRun, Settings


@dataclass(frozen=True)
class OldFolders:
    header: BackupHeader
    real: list[DataFolder]
    superseded: list[DataFolder]
    """Restored from the backed-up copy, which was still served after the last of their revocations."""
    in_doubt: list[DataFolder]

    @classmethod
    def find(cls, header: BackupHeader, backup: Checked, new: DataFolder) -> "OldFolders":
        """Beside the folder that was backed up, the new one, and the default one."""
        places = [new, DataFolder(Settings.data_dir), *filter(None, [_home(header)])]
        found = folders_of(backup.store_id, [each.path.parent for each in places])
        real = _real(header, found)
        certain = set(backup.revocations).union(*(each.revocations() for each in real))
        superseded: list[DataFolder] = []
        in_doubt: list[DataFolder] = []
        for folder in found:
            # One with no time was made before the store's upgrade, and so in no rehearsal.
            if times := [each.time for each in folder.revocations() if each.time and each not in certain]:
                is_offshoot = folder.restored and folder.restored.of == (header.copy or FIRST_COPY)
                (superseded if is_offshoot and max(times) < backup.last_served else in_doubt).append(folder)
        return cls(header, real, superseded, in_doubt)

    def to_use(self) -> tuple[Path, ...]:
        if self.in_doubt:
            others = f"with {_named(self.real)}" if self.real else "or for this backup if none was"
            raise CannotRun(
                f"Players deleted or revoked something in {_named(self.in_doubt)}, and it cannot be told "
                "whether that was the real store or a rehearsal. Pass --revocations-from for each folder "
                f"that was real, {others}."
            )
        return tuple(each.path for each in self.real)

    def restored(self, new: DataFolder, used: Iterable[Path]) -> Restored:
        """A new folder replaces the real ones if it is put in their place, or none can be served any more."""
        home, real = _home(self.header), [*self.real, *(DataFolder(each) for each in used if each.is_dir())]
        copy = self.header.copy or FIRST_COPY
        # On another machine, the folder is out of sight and not gone.
        in_sight = [*real, home] if home and _is_here(self.header) else real
        if not ((home and home.path == new.path) or (in_sight and not any(map(_is_whole, in_sight)))):
            return Restored(clock.now(), copy)
        copies = {copy}.union(*(each.copies for each in real))
        return Restored(clock.now(), copy, tuple(sorted(copies)))


def is_of_copy(header: BackupHeader, copy: str | None, folder: DataFolder | None) -> bool:
    """Whether a backup was taken of this copy of its store, or of one whose place this copy has taken."""
    its_copy, home = header.copy or FIRST_COPY, _home(header)
    if folder is None:
        return its_copy in (copy, FIRST_COPY)
    if folder.restored and its_copy in folder.restored.replaces:
        return True
    # A folder that was copied by hand has the same copy id. One that was renamed has left nothing behind.
    if home and home.path != folder.path and its_copy in home.copies and _is_whole(home) and _is_here(header):
        return home.store_id != folder.store_id
    return its_copy in {copy, *folder.copies}


def _is_here(header: BackupHeader) -> bool:
    return header.machine == socket.gethostname()


def _home(header: BackupHeader) -> DataFolder | None:
    return DataFolder(Path(header.folder)) if header.folder else None


def _real(header: BackupHeader, found: list[DataFolder]) -> list[DataFolder]:
    copy = header.copy or FIRST_COPY
    own = [each for each in found if copy in each.copies]
    # A folder that was copied by hand has the same copy id.
    if len({frozenset(each.revocations()) for each in own}) > 1:
        own = [each for each in own if str(each.path) == header.folder]
    last_used = max([header.time, *(each.time for folder in own for each in folder.revocations())])
    return own + [
        each
        for each in found
        if (restored := each.restored)
        and restored.time > last_used
        and (copy in restored.replaces or str(each.path) == header.folder)
    ]


def _is_whole(folder: DataFolder) -> bool:
    try:
        append_only_file.check_complete(folder.path, has_held_store=True)
    except CannotRun:
        return False
    except OSError:
        # It may be another user's, and in use.
        return True
    return True


def _named(folders: list[DataFolder]) -> str:
    return ", ".join(str(each.path) for each in folders)

"""Keeps a new store, or new tables, out of a folder that is in use for something else."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from turnstream.settings import CannotRun


def check_unused(folder: Path, what: str, belongs: Callable[[Path], bool] = lambda path: False) -> None:
    """A folder that cannot be listed is left for its writer to report."""
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if not (_is_incidental(path) or belongs(path)):
                raise CannotRun(
                    f"{folder} holds no {what}, but has other files, such as {path.name}. "
                    "It was left alone. Check the path, or name a new or empty folder."
                )


def _is_incidental(path: Path) -> bool:
    """What a file system leaves, an empty folder, or the file that takes this command's output."""
    if path.name.startswith(".") or path.name == "lost+found":
        return True
    with suppress(OSError):
        if path.is_dir():
            return not any(path.iterdir())
        return any(os.path.samestat(path.stat(), os.fstat(output)) for output in (1, 2))
    return False

"""The folder through which one web server's processes share their counts."""

import fcntl
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

_PREFIX = "turnstream-metrics-"
_SECONDS_TO_LOCK = 10


class MetricsFolder:
    """Make it before prometheus_client is imported, which looks for it only then."""

    def __init__(self) -> None:
        # The files are mapped into memory. On a full disk, a write to one would kill its process.
        parent = Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir())
        for other in parent.glob(f"{_PREFIX}*"):
            _remove_if_abandoned(other)
        self._path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        fcntl.flock(os.open(self._path, os.O_RDONLY), fcntl.LOCK_EX)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(self._path)

    def forget_process(self, pid: int) -> None:
        """Its counts stay in the totals, but its streams are open no longer."""
        for gauges in self._path.glob(f"gauge_live*-{pid}.db"):
            gauges.unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self._path, ignore_errors=True)


def _remove_if_abandoned(folder: Path) -> None:
    """A server that was killed leaves its folder, but not its lock."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            found = os.fstat(descriptor)
            if found.st_uid == os.getuid() and found.st_mtime < time.time() - _SECONDS_TO_LOCK:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)
        finally:
            os.close(descriptor)

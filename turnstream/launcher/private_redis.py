"""The Redis of a data folder: durable, and on a socket that only its owner can open."""

import fcntl
import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from redis import BusyLoadingError, RedisError

from events.store import connect
from turnstream.launcher.redis_binary import find_redis
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.settings import CannotRun

_LONGEST_SOCKET_PATH = 100
_DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "save": ""}


class FolderInUse(CannotRun):
    pass


class PrivateRedis:
    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir.expanduser().resolve()

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self._socket()))}"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Holds the folder. The system lets go of the lock however this process ends."""
        with ExitStack() as held:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock = held.enter_context((self.folder / "lock").open("w"))
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                advice = "Stop the other Turnstream, or pass --data-dir."
                raise FolderInUse(f"The data folder {self.folder} is in use. {advice}") from error
            except OSError as error:
                raise CannotRun(f"The data folder {self.folder} cannot be used: {error.strerror}.") from error
            yield

    def start(self, supervisor: Supervisor) -> None:
        """Returns once Redis has loaded its file. The folder must be claimed."""
        self._stop_leftover()
        log = self.folder / "redis.log"
        settings = {"port": 0, "unixsocket": self._socket(), "unixsocketperm": 600, "dir": self.folder}
        settings |= {"logfile": log, **_DURABLE}
        arguments = [word for name, value in settings.items() for word in (f"--{name}", str(value))]
        child = Child("Redis", [find_redis(), *arguments], seconds_to_stop=30)
        # Its files hold seeds and private notes.
        umask = os.umask(0o077)
        try:
            supervisor.start(child)
        finally:
            os.umask(umask)
        while not self._is_ready() and not supervisor.stopping.is_set():
            if child.has_exited:
                last = log.read_text(errors="replace").strip().rpartition("\n")[2] if log.exists() else ""
                raise CannotRun(f"Redis did not start. The end of {log} says: {last}")
            time.sleep(0.02)

    def _is_ready(self) -> bool:
        with suppress(RedisError), connect(self.url) as redis:
            return bool(redis.ping())
        return False

    def _stop_leftover(self) -> None:
        """Where children can outlive a killed parent, the last run's Redis may still hold the files."""
        with suppress(RedisError), connect(self.url) as redis:
            with suppress(BusyLoadingError):
                redis.ping()
            redis.shutdown()

    def _socket(self) -> Path:
        path = self.folder / "redis.sock"
        if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
            return path
        folder = Path("/tmp", f"turnstream-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if found.st_uid != os.getuid() or found.st_mode != stat.S_IFDIR | 0o700:
            raise CannotRun(f"{folder} is not private. Remove it, or use a data folder with a shorter path.")
        return folder / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.sock"

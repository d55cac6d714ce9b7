"""The Redis of a data folder: durable, and on a socket that only its owner can open."""

import hashlib
import logging
import math
import os
import shutil
import signal
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from redis import BusyLoadingError, RedisError, ResponseError

from events.store.connection import connect
from events.store.erasing import erase_from_disk, write_afresh
from turnstream.launcher import append_only_file
from turnstream.launcher.data_folder import DataFolder
from turnstream.launcher.rdb_format import RdbFormat
from turnstream.launcher.redis_binary import find_redis
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.settings import CannotRun

logger = logging.getLogger(__name__)

_LONGEST_SOCKET_PATH = 100
_DURABLE = {"appendonly": "yes", "maxmemory-policy": "noeviction", "save": "", "aof-load-truncated": "no"}
_WRITING = {"appendfsync": "always", "min-replicas-to-write": "0"}
# Asking for a replica, when there is none, makes Redis refuse every write. It still logs expired keys, and
# with `always` it would exit when the full disk made that fail.
_READ_ONLY = {"appendfsync": "everysec", "min-replicas-to-write": "1"}
_RESERVE_BYTES = 16 * 2**20
_RECORD_SECONDS = 1
_REWRITE_AGAIN_SECONDS = 10


def _as_arguments(settings: Mapping[str, object]) -> list[str]:
    return [word for name, value in settings.items() for word in (f"--{name}", str(value))]


def _rewrites(persistence: Mapping[str, int]) -> tuple[int, int]:
    return persistence["aof_rewrites"], persistence["aof_rewrite_in_progress"]


class _RedisChild(Child):
    """The Redis process. It restarts after a torn write, and is read-only while it cannot keep its files."""

    def __init__(self, data: DataFolder, url: str, command: list[str]) -> None:
        # Redis will not start with a locale that is not installed.
        super().__init__("Redis", command, {"LC_ALL": "C"}, seconds_to_stop=30)
        self._data, self._folder, self._url, self._command = data, data.path, url, command
        self._redis = connect(url)
        self._is_writing = True
        self._has_files = True
        self._last_seen: tuple[tuple[int, int], dict[str, int]] | None = None
        self._next_rewrite = 0.0
        self._mode = _WRITING
        self.next_records = math.inf

    def start(self) -> None:
        self._data.check_in_place()
        append_only_file.check_complete(self._folder, bool(self._data.store_id))
        append_only_file.remove_unfinished_rewrites(self._folder)
        part = append_only_file.newest_part(self._folder)
        # A full check is too slow for every start. Redis exits with 1 when it cannot load its file.
        if part and (not append_only_file.ends_cleanly(part) or (self.process and self.process.poll() == 1)):
            self.cut_torn_end()
        self._set_writing(self._has_room())
        self._mode = _WRITING if self._is_writing else _READ_ONLY
        self._last_seen = None
        self.command = [*self._command, *_as_arguments(self._mode)]
        # Its files hold seeds and private notes.
        umask = os.umask(0o077)
        try:
            super().start()
        finally:
            os.umask(umask)

    def cut_torn_end(self) -> bool:
        part = append_only_file.newest_part(self._folder)
        if warning := part and append_only_file.cut_torn_end(part, self._command[0]):
            logger.warning(warning)
        return bool(warning)

    def stop(self) -> None:
        if self.next_records < math.inf:
            self._keep_files()
            self._keep_records()
            # Or a deleted account would stay in the files for as long as no server runs.
            with suppress(RedisError):
                erase_from_disk(self._redis)
        self._redis.connection_pool.disconnect()
        super().stop()

    def _keep_records(self) -> None:
        self.next_records = time.monotonic() + _RECORD_SECONDS
        with suppress(RedisError, OSError, CannotRun):
            self._data.check_in_place()
            self._data.keep_records(self._redis)

    def _keep_files(self) -> None:
        """Redis goes on writing to a deleted or replaced file, so the store is then only in memory."""
        with suppress(RedisError, CannotRun):
            self._data.check_in_place()
            if not self._files_are_lost():
                return
            logger.error(
                "Redis's files in %s were deleted or changed. It will write them again.", self._folder
            )
            self._has_files = False
            with suppress(ResponseError):
                self._has_files = write_afresh(self._redis)
            if self._has_files:
                logger.warning("Redis has written its files again, and nothing was lost.")
            else:
                self._next_rewrite = time.monotonic() + _REWRITE_AGAIN_SECONDS
                logger.error(
                    "Redis could not write its files: see redis.log. Commands get 503 until it can. "
                    "The store is only in memory, so run `turnstream backup` before the server stops."
                )

    def _files_are_lost(self) -> bool:
        """Whether they hold less than Redis wrote, or are other files although it made no new ones."""
        while True:
            before = self._redis.info("persistence")
            if before["loading"]:
                return not self._has_files
            files = append_only_file.listed_files(self._folder)
            # A rewrite that began or ended meanwhile has changed the files.
            if (rewrites := _rewrites(before)) == _rewrites(self._redis.info("persistence")):
                break
        size = sum(file.st_size for file in files.values())
        inodes = {name: file.st_ino for name, file in files.items()}
        if self._last_seen is None or self._last_seen[0] != rewrites:
            self._last_seen = rewrites, inodes
        is_whole = size and size >= before["aof_current_size"] and inodes == self._last_seen[1]
        return not (is_whole and self._has_files)

    def check_health(self) -> None:
        self._data.check_in_place()
        if time.monotonic() > self.next_records:
            if time.monotonic() > self._next_rewrite:
                self._keep_files()
            self._keep_records()
            self._keep_socket()
        self._set_writing(self._has_room())
        if (mode := _WRITING if self._is_writing and self._has_files else _READ_ONLY) != self._mode:
            with suppress(RedisError):
                self._redis.config_set(*chain.from_iterable(mode.items()))
                self._mode = mode

    def _keep_socket(self) -> None:
        """Only a new start makes the socket again, and that needs whole files."""
        with suppress(RedisError):
            socket = Path(self._redis.get_connection_kwargs()["path"])
            if not socket.exists() and not self._files_are_lost():
                logger.error("Redis's socket %s was deleted.", socket)
                self.send(signal.SIGTERM)

    def _has_room(self) -> bool:
        try:
            disk = shutil.disk_usage(self._folder)
        except OSError:
            return self._is_writing
        reserve = min(_RESERVE_BYTES, disk.total // 20)
        # Twice the reserve is needed to write again, so that Redis does not switch back and forth.
        return disk.free >= (reserve if self._is_writing else 2 * reserve)

    def _set_writing(self, has_room: bool) -> None:
        if has_room and not self._is_writing:
            logger.warning("The disk has room again, and commands are taken.")
        elif self._is_writing and not has_room:
            logger.error("The disk of %s is full. Commands get 503 until there is room.", self._folder)
        self._is_writing = has_room


class PrivateRedis:
    def __init__(self, data_dir: Path, max_memory: int = 0) -> None:
        self._max_memory = max_memory
        self.data = DataFolder(data_dir)
        self.folder, self.claimed = self.data.path, self.data.claimed

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self._socket()))}"

    def start(self, supervisor: Supervisor) -> None:
        """Returns once Redis has loaded its file. The folder must be claimed."""
        self._stop_leftover()
        # Chosen first, since a Redis that cannot read the files would report them as damaged.
        server = find_redis(RdbFormat.of(append_only_file.base_part(self.folder)))
        log = self.folder / "redis.log"
        # Named from inside the folder, so that if it is renamed Redis touches nothing at the old path.
        socket = str(self._socket()).removeprefix(f"{self.folder}/")
        settings = {"dir": self.folder, "port": 0, "unixsocket": socket, "unixsocketperm": 600}
        settings |= {"logfile": log.name, "maxmemory": self._max_memory, **_DURABLE}
        child = _RedisChild(self.data, self.url, [server, *_as_arguments(settings)])
        supervisor.start(child)
        while not self._is_ready() and not supervisor.stopping.is_set():
            if child.has_exited:
                if not child.cut_torn_end():
                    last = log.read_text(errors="replace").strip().rpartition("\n")[2] if log.exists() else ""
                    raise CannotRun(f"Redis did not start. The end of {log} says: {last}")
                child.start()
            time.sleep(0.02)
        if not supervisor.stopping.is_set():
            with connect(self.url) as redis:
                self.data.check_store(redis)
            child.next_records = 0

    def _is_ready(self) -> bool:
        with suppress(RedisError), connect(self.url) as redis:
            # Not PING, which Redis refuses while it cannot write its file.
            redis.dbsize()
            return True
        return False

    def _stop_leftover(self) -> None:
        """The Redis of a run that was just killed may still be running on this folder."""
        with suppress(RedisError), connect(self.url) as redis:
            with suppress(BusyLoadingError, ResponseError):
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

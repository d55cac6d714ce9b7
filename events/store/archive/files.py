"""The archive's files, in a folder or an object store, through fsspec."""

import asyncio
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from cachetools import TTLCache

from domain.contract.refusal import Busy

logger = logging.getLogger(__name__)

_S3_OPTIONS = {"config_kwargs": {"connect_timeout": 3, "read_timeout": 10, "retries": {"max_attempts": 1}}}
_lately_logged: TTLCache[str, bool] = TTLCache(16, ttl=60)


class ArchiveUnavailable(Busy):
    code = "archive_unavailable"

    def __init__(self, cause: str) -> None:
        super().__init__("The server cannot use its archive of finished matches just now. Try again later.")
        self.cause = cause
        """For the operator alone."""

    def log(self) -> None:
        """An outage fails many requests, and must not fill the disk with its log."""
        if not _lately_logged:
            _lately_logged["any"] = True
            logger.error("%s", self.cause)


class Files:
    def __init__(self, url: str) -> None:
        # Imported here, since most processes never read the archive.
        import fsspec
        from fsspec.implementations.local import LocalFileSystem

        self.url = url
        with self._explained():
            protocol = fsspec.utils.get_protocol(url)
            options: dict[str, Any] = dict(_S3_OPTIONS) if protocol in ("s3", "s3a") else {}
            self._system, self._root = fsspec.url_to_fs(url, use_listings_cache=False, **options)
        self._is_local = isinstance(self._system, LocalFileSystem)

    def read(self, name: str) -> bytes | None:
        with self._explained(), suppress(FileNotFoundError):
            return bytes(self._call("cat_file", f"{self._root}/{name}"))
        return None

    def write(self, name: str, data: bytes) -> None:
        """Returns once it is on the disk, and has been read back."""
        path = f"{self._root}/{name}"
        try:
            with self._explained():
                to_sync = self._make_folders(Path(path))
                self._call("pipe_file", path, data)
                for each in to_sync:
                    _sync(each)
                if self._call("cat_file", path) != data:
                    raise OSError("A file read back differently from how it was written")
        except ArchiveUnavailable:
            self.discard(name)
            raise

    def delete(self, pattern: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            for path in self._call("glob", f"{self._root}/{pattern}"):
                self._call("rm_file", path)

    def discard(self, name: str) -> None:
        """For a file that nothing refers to. If it stays, it only takes room."""
        with suppress(Exception):
            self._call("rm_file", f"{self._root}/{name}")

    def _call(self, method: str, *arguments: object) -> Any:
        """Under gevent, fsspec's own thread is a greenlet, and its blocking methods then refuse to run."""
        if not self._system.async_impl:
            return getattr(self._system, method)(*arguments)
        task = getattr(self._system, f"_{method}")(*arguments)
        return asyncio.run_coroutine_threadsafe(task, self._system.loop).result()

    def _make_folders(self, file: Path) -> list[Path]:
        """Returns what must be synced for the file to outlast a power cut."""
        if not self._is_local:
            # An object store has no folders, and s3fs would make a bucket.
            if not self._system.async_impl:
                self._system.makedirs(str(file.parent), exist_ok=True)
            return []
        missing = [folder for folder in file.parents if not folder.exists()]
        for folder in reversed(missing):
            folder.mkdir(mode=0o700, exist_ok=True)
        return [file, file.parent, *(folder.parent for folder in missing)]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # Each kind of store raises errors of its own.
            raise ArchiveUnavailable(f"The archive at {self.url} cannot be used: {error}") from error


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

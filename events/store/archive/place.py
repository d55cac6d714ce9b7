"""Where a store's archive is. The store records it, so that every process and command uses the same.

Each copy of a store has a folder of its own there, with a mark in it. The mark tells a lost file from an
archive that this machine cannot see.
"""

import secrets
from contextlib import suppress
from functools import lru_cache
from typing import Any

from redis import ResponseError

from events.store import keys
from events.store.archive.files import ArchiveUnavailable, Files
from events.store.room import write_even_if_full
from events.store.text import text_of

IN_DATA_FOLDER = "the data folder"
"""In place of an address, so that the folder can be moved."""
FOLDER_NAME = "archive"

_MARK, _MARK_TEXT = (
    "turnstream-archive.txt",
    b"Finished matches of a Turnstream store. There is no other copy.\n",
)
_files_at = lru_cache(8)(Files)


class Place:
    def __init__(self, redis: Any) -> None:
        self._redis = redis

    @property
    def url(self) -> str | None:
        return self._resolved(text_of(self._redis.get(keys.ARCHIVE_URL()) or b""))

    @property
    def folder(self) -> str | None:
        """None until the first match is archived."""
        return text_of(self._redis.hget(keys.STORE(), "archive") or b"") or None

    def use(self, url: str | None, has_data_folder: bool) -> None:
        """With no address, the recorded one stays. Another is taken only if the files are there too."""
        recorded = text_of(self._redis.get(keys.ARCHIVE_URL()) or b"")
        wanted = url or recorded or (IN_DATA_FOLDER if has_data_folder else "")
        if wanted == recorded:
            return
        if url:
            _files_at(url)
            if folder := self.folder:
                _check_mark(url, folder)
        write_even_if_full(self._redis, "SET", keys.ARCHIVE_URL(), wanted)

    def check(self) -> None:
        """Raises unless this machine sees the files that the store has archived."""
        if folder := self.folder:
            _check_mark(self.required_url(), folder)

    def prepare(self) -> None:
        """Call it before writing. The mark comes before the store names its folder."""
        if not self.folder:
            folder = secrets.token_hex(8)
            self._files().write(f"{folder}/{_MARK}", _MARK_TEXT)
            write_even_if_full(self._redis, "HSETNX", keys.STORE(), "archive", folder)
        self.check()

    def read(self, match_id: str, name: str) -> bytes | None:
        """None if the archive is there, and this file is not."""
        if (data := self._files().read(self._path(match_id, name))) is None:
            self.check()
        return data

    def write(self, match_id: str, name: str, data: bytes) -> None:
        self._files().write(self._path(match_id, name), data)

    def discard(self, match_id: str, name: str) -> None:
        self._files().discard(self._path(match_id, name))

    def delete_all_of(self, match_id: str) -> None:
        """Also any file that a crash left behind."""
        if self.folder:
            self.check()
            self._files().delete(self._path(match_id, "*"))

    def _path(self, match_id: str, name: str) -> str:
        return f"{self.folder}/{match_id[:2]}/{match_id}.{name}.gz"

    def _files(self) -> Files:
        return _files_at(self.required_url())

    def required_url(self) -> str:
        if url := self.url:
            return url
        raise ArchiveUnavailable(
            "An outside Redis has no archive by default, since other machines could not read a folder here. "
            "Give --archive-url: a place that all of them can reach."
        )

    def _resolved(self, recorded: str) -> str | None:
        if recorded != IN_DATA_FOLDER:
            return recorded or None
        # Only over its socket is the data folder's Redis known to be on this machine.
        with suppress(ResponseError):
            if "path" in self._redis.get_connection_kwargs():
                return f"{self._redis.config_get('dir')['dir']}/{FOLDER_NAME}"
        return None


def _check_mark(url: str, folder: str) -> None:
    if _files_at(url).read(f"{folder}/{_MARK}") is None:
        raise ArchiveUnavailable(
            f"This store has archived matches, but {url} does not hold their folder, {folder}. "
            "Put that folder there, or give the place that has it as --archive-url."
        )

"""A backup's file. It holds plain keys and values, so any Redis, single or cluster, can take it.

Gzipped: the line `turnstream-backup 1`, then MessagePack records, each after its length in 4 bytes.
The first is a `BackupHeader` and the last an `End`, which has the SHA-256 of all before it.
"""

import gzip
import hashlib
import os
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

VERSION = 1
MAX_RECORD_BYTES = 64 * 2**20
MAX_ROWS = 1_000_000
MAX_UNPACKING = 300
"""How many times its own size a file may unpack to, beyond one record. Gzip's level 3 stays below it."""

_NAME = b"turnstream-backup "
_GZIP = b"\x1f\x8b"
_LENGTH_BYTES = 4

KeyType = Literal["string", "hash", "list", "set", "zset", "stream"]


class BadBackup(Exception):
    """The message continues a sentence that begins with the file's name."""


class BackupHeader(Struct, frozen=True, tag="header"):
    began: str
    store_format: int
    folder: str | None = None
    """The data folder that it was taken from, where a restore looks for later revocations."""
    damaged: list[str] = []
    """The matches that were damaged already."""
    copy: str | None = None
    """The store's copy id. Store format 1 had none."""
    machine: str | None = None
    """The name of the machine that `folder` is on."""

    @property
    def time(self) -> int:
        """When it began, in milliseconds since 1970."""
        return round(datetime.fromisoformat(self.began).timestamp() * 1000)


class Piece(Struct, frozen=True, tag="piece"):
    """A key's value or, of a stream or a huge key, the next part of it.

    A row is a string, a list's or a set's member, a field and its value, a score and its member, or a stream
    entry's id with its fields and values. `expires` is in milliseconds since 1970.
    """

    key: bytes
    kind: KeyType
    rows: Annotated[list[Annotated[list[bytes], Meta(max_length=100)]], Meta(max_length=MAX_ROWS)]
    expires: int | None = None


class ArchivedFile(Struct, frozen=True, tag="archived"):
    """A match's file in the archive, as it is. The match's receipts, which name it, are a piece."""

    match: Annotated[str, Meta(pattern=r"\A[a-z0-9]{1,32}\Z")]
    name: Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,32}\Z")]
    data: bytes


Record = Piece | ArchivedFile


class End(Struct, frozen=True, tag="end"):
    sha256: str


_decoder: msgspec.msgpack.Decoder[BackupHeader | Record | End] = msgspec.msgpack.Decoder(
    BackupHeader | Record | End
)


def write(file: IO[bytes], header: BackupHeader, pieces: Iterable[Record]) -> None:
    digest = hashlib.sha256()
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as zipped:

        def put(data: bytes) -> None:
            digest.update(data)
            zipped.write(data)

        put(b"%s%d\n" % (_NAME, VERSION) + _framed(header))
        for piece in pieces:
            for record in _within_limits(piece) if isinstance(piece, Piece) else [_framed(piece)]:
                put(record)
        put(_framed(End(digest.hexdigest())))


def _within_limits(piece: Piece) -> Iterator[bytes]:
    """Halves a piece until the reader will take it. A list is restored from one piece."""
    record, half = _framed(piece), len(piece.rows) // 2
    if len(record) <= MAX_RECORD_BYTES and len(piece.rows) <= MAX_ROWS:
        yield record
    elif half and piece.kind != "list":
        for rows in (piece.rows[:half], piece.rows[half:]):
            yield from _within_limits(replace(piece, rows=rows))
    else:
        raise BadBackup(f"cannot hold the key {piece.key!r}, which is too large")


def _framed(record: Struct) -> bytes:
    encoded = msgspec.msgpack.encode(record)
    return len(encoded).to_bytes(_LENGTH_BYTES) + encoded


class Reader:
    """Reads a backup, even one that was unzipped. It is known to be whole only after its last piece."""

    def __init__(self, file: IO[bytes]) -> None:
        self._bytes_left = MAX_RECORD_BYTES + MAX_UNPACKING * file.seek(0, os.SEEK_END)
        file.seek(0)
        start = file.read(len(_GZIP))
        file.seek(0)
        if not start:
            raise BadBackup("is empty")
        self._source = gzip.GzipFile(fileobj=file, mode="rb") if start == _GZIP else file
        self._digest = hashlib.sha256()
        self._check_first_line()
        header = self._next()
        if not isinstance(header, BackupHeader):
            raise BadBackup("is damaged: it has no header")
        self.header = header

    def __iter__(self) -> Iterator[Record]:
        while True:
            so_far = self._digest.hexdigest()
            record = self._next()
            if not isinstance(record, Record):
                break
            yield record
        if record != End(so_far):
            raise BadBackup("is damaged: its checksum is wrong")
        if self._read(1):
            raise BadBackup("is damaged: something follows its end")

    def _check_first_line(self) -> None:
        if self._read(len(_NAME)) != _NAME:
            raise BadBackup("is not a Turnstream backup")
        if self._exactly(2) != b"%d\n" % VERSION:
            raise BadBackup("has a format that this Turnstream cannot read. Upgrade Turnstream")

    def _next(self) -> BackupHeader | Record | End:
        length = int.from_bytes(self._exactly(_LENGTH_BYTES))
        if length > MAX_RECORD_BYTES:
            raise BadBackup(f"is damaged: a record may be at most {MAX_RECORD_BYTES // 2**20} MB")
        try:
            return _decoder.decode(self._exactly(length))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadBackup(f"is damaged: a record cannot be read ({error!s:.100})") from error

    def _exactly(self, size: int) -> bytes:
        if len(data := self._read(size)) < size:
            raise BadBackup("is cut short")
        return data

    def _read(self, size: int) -> bytes:
        try:
            data = self._source.read(size)
        except EOFError as error:
            raise BadBackup("is cut short") from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise BadBackup(f"is damaged: it cannot be unzipped ({error})") from error
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise BadBackup(f"is damaged: it unpacks to more than {MAX_UNPACKING} times its size")
        self._digest.update(data)
        return data

"""The socket of a stream, after the web server has sent its headers and let go of it."""

import socket
import struct
import zlib
from contextlib import suppress
from functools import lru_cache

GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_LAST_BLOCK = b"\x03\x00"
_PATIENCE_SECONDS = 300


class Connection:
    __slots__ = ("_crc", "_is_chunked", "_is_gzipped", "_size", "_socket")

    def __init__(self, own: socket.socket, is_chunked: bool, is_gzipped: bool, sent: bytes) -> None:
        """`sent` is the text that has gone before."""
        own.settimeout(0)
        self._socket, self._is_chunked, self._is_gzipped = own, is_chunked, is_gzipped
        self._crc, self._size = zlib.crc32(sent), len(sent)

    def has_hung_up(self) -> bool:
        """Checked by reading: a first write to a closed connection succeeds, and would hide the hang-up."""
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def send(self, message: bytes) -> bytes:
        """It never waits. Returns what there was no room for, to be given to `send_rest`."""
        if self._is_gzipped:
            self._crc, self._size = zlib.crc32(message, self._crc), self._size + len(message)
            message = deflated(message)
        framed = self._framed(message)
        try:
            return framed[self._socket.send(framed) :]
        except BlockingIOError:
            return framed

    def send_rest(self, rest: bytes) -> None:
        if rest:
            self._socket.settimeout(_PATIENCE_SECONDS)
            self._socket.sendall(rest)
            self._socket.settimeout(0)

    def close(self, last_message: bytes) -> None:
        with self._socket, suppress(OSError):
            if last_message:
                self.send_rest(self.send(last_message))
            if self._is_gzipped:
                self.send_rest(self._framed(_LAST_BLOCK + struct.pack("<II", self._crc, self._size % 2**32)))
            self.send_rest(self._framed(b""))

    def drop(self) -> None:
        self._socket.close()

    def _framed(self, data: bytes) -> bytes:
        return b"%x\r\n%b\r\n" % (len(data), data) if self._is_chunked else data


@lru_cache(256)
def deflated(message: bytes) -> bytes:
    """Each message is deflated alone, so that streams share the work, and an open one holds no compressor."""
    deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS, memLevel=5)
    return deflater.compress(message) + deflater.flush(zlib.Z_SYNC_FLUSH)

"""The RDB format of a data folder, and whether a Redis can read it. None reads a later one than its own."""

import re
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

_HEADER = re.compile(rb"REDIS\d{4}|VALKEY\d{3}")
_WRITER = re.compile(rb"\xfa.(redis|valkey)-ver.(\d+\.\d+)", re.DOTALL)
_END_WITH_NO_CHECKSUM = b"\xff" + bytes(8)
# Valkey 9's checker passes a foreign or future format, which its server then refuses.
_REFUSAL = re.compile(rb"Can't handle RDB format version|Wrong signature|(?:Foreign|Future) RDB version")


class RdbFormat(NamedTuple):
    file: Path
    header: bytes
    product: str
    version: str
    """Of the server that wrote the file, such as "8.2"."""

    @classmethod
    def of(cls, file: Path | None) -> "RdbFormat | None":
        """None if the file is not there or is damaged, which is no reason to choose another Redis."""
        start = b""
        if file:
            with suppress(OSError), file.open("rb") as opened:
                start = opened.read(64)
        if not (file and (header := _HEADER.match(start)) and (writer := _WRITER.match(start, header.end()))):
            return None
        return cls(file, header[0], writer[1].decode().title(), writer[2].decode())

    def is_read_by(self, server: str) -> bool:
        """The server itself is asked, since Redis and Valkey number their formats and versions apart."""
        with ExitStack() as stack:
            # An empty file of the same format is checked at once. On a full disk, the real one must do.
            checked = self.file
            with suppress(OSError):
                empty = Path(stack.enter_context(TemporaryDirectory()), "empty.rdb")
                empty.write_bytes(self.header + _END_WITH_NO_CHECKSUM)
                checked = empty
            # The checker is the server's own binary, started under another name.
            command = [Path(server).name.replace("server", "check-rdb"), str(checked)]
            try:
                done = subprocess.run(command, executable=server, capture_output=True, check=False)
            except OSError:
                return False
        return not _REFUSAL.search(done.stdout)

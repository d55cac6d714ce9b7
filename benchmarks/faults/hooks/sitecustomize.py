"""Each server process of a fault run loads this, so that its clock can be stepped and its archive filled.

Neither can be done to the machine itself without privileges. Redis's own clock is not stepped.
"""

import errno
import mmap
import os
import struct
import sys
import time
from pathlib import Path

with Path(os.environ["FAULT_SWITCHES"]).open("rb") as file:
    _switches = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
_true_time = time.time


def _stepped_time() -> float:
    return _true_time() + int(struct.unpack_from("q", _switches)[0])


def _refuse_archive_writes(event: str, arguments: tuple[object, ...]) -> None:
    if event == "open" and _switches[8] and "/archive/" in str(arguments[0]) and "w" in str(arguments[1]):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


time.time = _stepped_time
sys.addaudithook(_refuse_archive_writes)

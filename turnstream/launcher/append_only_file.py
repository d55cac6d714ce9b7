"""Mends the end of Redis's append-only file, which a crash or a power cut can tear.

Redis can cut a torn end itself, but takes a damaged length in the middle for one too, and then drops all
that follows. So it is told not to, and an end is cut here, only if no command lies beyond it.
"""

import mmap
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from shlex import quote

from turnstream.settings import CannotRun

# Each write is synced before the next, so only the last can be torn.
LONGEST_JUNK = 4 * 2**20

_COUNT = re.compile(rb"\*([1-9]\d{0,8})\r\n")
_LENGTH = re.compile(rb"\$(\d{1,10})\r\n")
_COMMAND = re.compile(rb"\*\d{1,9}\r\n\$\d\d?\r\n[A-Za-z]+\r\n")
_HALF_A_LINE = re.compile(rb"([*$]\d{0,10}\r?)?\Z")
_MULTI, _EXEC = b"*1\r\n$5\r\nMULTI\r\n", b"*1\r\n$4\r\nEXEC\r\n"


class _Unreadable(Exception):
    def __init__(self, only_cut_short: bool) -> None:
        self.only_cut_short = only_cut_short


def newest_part(folder: Path) -> Path | None:
    """The file that Redis appends to."""
    manifest = folder / "appendonlydir" / "appendonly.aof.manifest"
    with suppress(FileNotFoundError):
        names = re.findall(
            r"^file (\S+) seq \d+ type i\b", manifest.read_text(errors="replace"), re.MULTILINE
        )
        if names and (part := manifest.parent / str(names[-1])).stat().st_size:
            return part
    return None


def ends_cleanly(part: Path) -> bool:
    """Redis does not check a command's last two bytes, and would load a value whose end is all zeros."""
    with part.open("rb") as file:
        file.seek(max(0, part.stat().st_size - 2))
        return file.read() == b"\r\n"


def mend(part: Path) -> str | None:
    """Says what it cut, if anything."""
    with part.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            whole, stop, only_cut_short = _scan(data)
            size = len(data)
            if whole == size:
                return None
            if _COMMAND.search(data, stop + 1) or (size - stop > LONGEST_JUNK and not only_cut_short):
                raise CannotRun(
                    f"Redis's file {part} is damaged at byte {stop} of {size}, which is no torn end. "
                    "Nothing was changed. Restore a backup into a new data folder. Or, to give up all that "
                    f"follows the damage, copy the folder and run `truncate -s {whole} {quote(str(part))}`."
                )
            end = data[whole:]
        kept = _keep(part, end, is_optional=only_cut_short)
        file.truncate(whole)
        os.fsync(file.fileno())
    return f"Redis's file ended in {len(end)} bytes of an unfinished write, which were cut off. {kept}"


def _scan(data: mmap.mmap) -> tuple[int, int, bool]:
    """Where the last whole transaction ends, where reading stopped, and whether the file just ends there."""
    whole = at = 0
    in_transaction = False
    try:
        while at < len(data):
            end = _command_end(data, at)
            if end - at <= len(_MULTI):
                command = data[at:end].upper()
                in_transaction = command == _MULTI or (in_transaction and command != _EXEC)
            at = end
            whole = whole if in_transaction else at
    except _Unreadable as fault:
        return whole, at, fault.only_cut_short
    return whole, at, True


def _command_end(data: mmap.mmap, at: int) -> int:
    count, at = _number(_COUNT, data, at)
    for _ in range(count):
        length, at = _number(_LENGTH, data, at)
        at += length + 2
        if data[at - 2 : at] != b"\r\n":
            raise _Unreadable(at > len(data))
    return at


def _number(line: re.Pattern[bytes], data: mmap.mmap, at: int) -> tuple[int, int]:
    if found := line.match(data, at):
        return int(found[1]), found.end()
    raise _Unreadable(bool(_HALF_A_LINE.match(data, at)))


def _keep(part: Path, end: bytes, is_optional: bool) -> str:
    """A command that was cut short was never acknowledged, so a full disk need not keep Redis down for it."""
    copy = part.parents[1] / f"torn-end-{secrets.token_hex(4)}"
    try:
        copy.touch(mode=0o600)
        with copy.open("wb") as file:
            file.write(end)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        copy.unlink(missing_ok=True)
        if not is_optional:
            raise CannotRun(f"{part} has a torn end, and no copy can be kept: {error.strerror}.") from error
        return f"No copy could be kept: {error.strerror}."
    return f"A copy is in {copy}."

"""Cuts off the end of Redis's append-only file when a crash or a power cut has torn it.

`redis-check-aof` finds how far the file is readable. Its `--fix` and Redis's `aof-load-truncated` are not
used: they take a damaged length in the middle for a torn end, and drop all that follows.
"""

import os
import re
import secrets
import subprocess
from contextlib import suppress
from pathlib import Path
from shlex import quote

from turnstream.settings import CannotRun

# Each write is synced before the next, so only the last can be torn.
LONGEST_JUNK = 4 * 2**20

_MANIFEST = "appendonly.aof.manifest"
_COUNT = re.compile(rb"\*([1-9]\d{0,8})\r\n")
_LENGTH = re.compile(rb"\$(\d{1,10})\r\n")
_HALF_A_LINE = re.compile(rb"([*$]\d{0,10}\r?)?")
_COMMAND = re.compile(rb"\*\d{1,9}\r\n\$\d\d?\r\n[A-Za-z]+\r\n")
_EXEC = b"*1\r\n$4\r\nEXEC\r\n"


def newest_part(folder: Path) -> Path | None:
    """The file that Redis appends to, unless it is empty."""
    return _last_listed(folder, "i")


def base_part(folder: Path) -> Path | None:
    """The snapshot that the appended commands follow."""
    return _last_listed(folder, "b")


def _last_listed(folder: Path, kind: str) -> Path | None:
    manifest = folder / "appendonlydir" / _MANIFEST
    with suppress(FileNotFoundError):
        names = re.findall(rf"(?m)^file (\S+) seq \d+ type {kind}\b", manifest.read_text(errors="replace"))
        if names and (part := manifest.parent / str(names[-1])).stat().st_size:
            return part
    return None


def check_complete(folder: Path, has_held_store: bool) -> None:
    """Redis takes a missing manifest for a new start, and then writes over the files that it listed."""
    parts = folder / "appendonlydir"
    present = {path.name for path in parts.glob("appendonly.aof.*.*.*") if path.stat().st_size}
    listed = _listed(parts)
    newest = max(map(_number, (name for name in listed if ".incr." in name)), default=0)
    if lost := sorted(name for name in listed if not (parts / name).exists()):
        fault = f"{parts / lost[0]} is missing"
    elif any(".incr." in name and _number(name) > newest for name in present):
        fault = f"{parts / _MANIFEST} {'does not list the newest file' if listed else 'is missing or empty'}"
    # A first start that was cut short leaves only its first snapshot, which is empty.
    elif not listed and (has_held_store or present - {"appendonly.aof.1.base.rdb"}):
        fault = f"{parts / _MANIFEST if parts.exists() else parts} is missing or empty"
    else:
        return
    raise CannotRun(
        f"The data folder is not whole: {fault}. Nothing was changed. "
        "Put it back, or restore a backup into a new data folder."
    )


def listed_files(folder: Path) -> dict[str, os.stat_result]:
    """Those that a start would load, by name. Empty if one of them is gone."""
    parts = folder / "appendonlydir"
    try:
        return {name: (parts / name).stat() for name in _listed(parts)}
    except OSError:
        return {}


def _listed(parts: Path) -> set[str]:
    with suppress(FileNotFoundError):
        return set(
            re.findall(r"(?m)^file (\S+) seq \d+ type [bi]\b", (parts / _MANIFEST).read_text("latin-1"))
        )
    return set()


def _number(name: str) -> int:
    found = re.search(r"\.(\d+)\.", name)
    return int(found[1]) if found else 0


def remove_unfinished_rewrites(folder: Path) -> None:
    """A Redis that is killed in mid-rewrite leaves a copy of all its data, which no later rewrite removes."""
    for pattern in ("temp-rewriteaof-*.aof", "temp-*.rdb"):
        for path in folder.glob(pattern):
            path.unlink(missing_ok=True)


def ends_cleanly(part: Path) -> bool:
    """Redis does not check a command's last two bytes, and would load a value whose end is all zeros."""
    with part.open("rb") as file:
        file.seek(max(0, part.stat().st_size - 2))
        return file.read() == b"\r\n"


def cut_torn_end(part: Path, server: str) -> str | None:
    """Returns a warning if anything was cut. Raises CannotRun if the damage is not at the end."""
    readable, report = _check(part, server)
    advice = "Nothing was changed. Restore a backup into a new data folder."
    if readable is None:
        raise CannotRun(f"Redis's files in {part.parent} are damaged. {advice} Redis says: {report:.600}")
    data = part.read_bytes()
    # The checker passes garbage that begins with # as a comment, even with no line end.
    whole = data.rfind(b"\n", 0, readable) + 1
    if not (end := data[whole:]):
        return None
    stop, is_cut_short = _first_unreadable(end)
    if (
        _EXEC in end
        or _COMMAND.search(end, stop + 1)
        or (len(end) - stop > LONGEST_JUNK and not is_cut_short)
    ):
        raise CannotRun(
            f"Redis's file {part} is damaged at byte {whole} of {len(data)}, which is no torn end. "
            f"{advice} Or, to give up all that follows the damage, copy the folder and run "
            f"`truncate -s {whole} {quote(str(part))}`."
        )
    copy = part.parents[1] / f"torn-end-{secrets.token_hex(4)}"
    kept = f"A copy is in {copy}."
    try:
        copy.touch(mode=0o600)
        with copy.open("wb") as file:
            file.write(end)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        copy.unlink(missing_ok=True)
        # A command that was cut short was never acknowledged, so a full disk need not keep Redis down for it.
        if not is_cut_short:
            raise CannotRun(f"The unreadable end of {part} cannot be copied: {error.strerror}.") from error
        kept = f"No copy could be kept: {error.strerror}."
    os.truncate(part, whole)
    return f"Redis's file ended in {len(end)} bytes of an unfinished write, now cut off. {kept}"


def _first_unreadable(end: bytes) -> tuple[int, bool]:
    """Where the first unreadable command begins, and whether it is only cut short.

    The checker tells only where a transaction began, and a full disk has no room for a file of its commands.
    """
    start = at = words_left = 0
    while found := (_LENGTH if words_left else _COUNT).match(end, at):
        if words_left:
            at, words_left = found.end() + int(found[1]) + 2, words_left - 1
        else:
            at, words_left = found.end(), int(found[1])
        if end[at - 2 : at] != b"\r\n":
            return start, at > len(end)
        start = start if words_left else at
    return start, bool(_HALF_A_LINE.fullmatch(end, at))


def _check(part: Path, server: str) -> tuple[int | None, str]:
    """How many bytes of the file `redis-check-aof` can read, and its report."""
    # The checker is the server's own binary, started under another name.
    # It is given the manifest, since Redis 7.0 takes a single file for one if any value begins with "file".
    command = [Path(server).name.replace("server", "check-aof"), str(part.with_name(_MANIFEST))]
    done = subprocess.run(command, executable=server, capture_output=True, errors="replace", check=False)
    found = re.search(rf"{re.escape(part.name)}, size=\d+, ok_up_to=(\d+)", done.stdout)
    return int(found[1]) if found else None, " ".join(done.stdout.split())

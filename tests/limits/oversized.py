"""Gives each reader input past its limits, under a cap on memory and CPU, and prints what each said.

Run as `python -m tests.limits.oversized FOLDER`.
"""

import gzip
import io
import json
import resource
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from click.testing import CliRunner

from events.store.backup.file import MAX_RECORD_BYTES, BadBackup, Reader
from tests.support.packs import exported
from turnstream.cli import main
from turnstream.client import Client, Refused

MB = 2**20
MEMORY, CPU_SECONDS_EACH = 1000 * MB, 10


def zipped(start, repeated=b"", times=0, end=b""):
    """Gzip reads joined members as one file, so the repeated part is compressed only once."""
    return gzip.compress(start) + gzip.compress(repeated) * times + gzip.compress(end)


def command(*arguments, given=None):
    done = CliRunner().invoke(main, list(map(str, arguments)), given, catch_exceptions=False)
    return done.output if done.exit_code else "accepted"


def verify(file):
    return command("verify", "-", given=file)


def restore(*records):
    try:
        for _ in Reader(io.BytesIO(zipped(b"turnstream-backup 1\n" + framed(HEADER)) + b"".join(records))):
            pass
    except BadBackup as fault:
        return str(fault)
    return "accepted"


def framed(record, more=0):
    return (len(record) + more).to_bytes(4) + record


HEADER = b"\x83\xa4type\xa6header\xa5began\xa1x\xacstore_format\x01"
PIECE = b"\x84\xa4type\xa5piece\xa3key\xc4\x01k\xa4kind\xa3set\xa4rows"


def array(length):
    return b"\xdd" + length.to_bytes(4)


def pack(name, content):
    folder = exported(Path(sys.argv[1]) / str(time.monotonic_ns()), "black-hole-explorer", sheets=True)
    (folder / name).unlink(missing_ok=True)
    if isinstance(content, int):
        with (folder / name).open("wb") as sparse:
            sparse.truncate(content)
    else:
        (folder / name).write_text(content)
    return command("content", "check", folder, "--trials", 0)


def client(call, head, repeated=b"", times=10**4):
    def answer():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.recv(2**16)
            connection.sendall(b"HTTP/1.1 " + head)
            for _ in range(times):
                connection.sendall(repeated)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        try:
            with Client(f"http://127.0.0.1:{listener.getsockname()[1]}", patience=0) as own:
                call(own)
        except Refused as refusal:
            return str(refusal)
    return "accepted"


def any_route(own):
    return own.request("GET", "/games")


OK, ZIPPED = b"200 OK\r\n\r\n", b"200 OK\r\nContent-Encoding: gzip\r\n\r\n"
EMPTY_OBJECTS, SPACES = b"{}," * 10**5, b" " * (MB - 1) + b"\n"

# Each has the words that its refusal must hold.
CASES = {
    "verify: 30 million objects in the header": (
        lambda: verify(zipped(b'{"a":[', EMPTY_OBJECTS, 300, b"{}]}")),
        "first line may be at most 8 MB",
    ),
    "verify: as many as a header can hold": (
        lambda: verify(zipped(b'{"a":[', EMPTY_OBJECTS, 27, b"{}]}")),
        "not a Turnstream export",
    ),
    "verify: 30 million objects in an event": (
        lambda: verify(zipped(b'{}\n{"a":[', EMPTY_OBJECTS, 300, b"{}]}")),
        "Event 1: its line may be at most 1 MB",
    ),
    "verify: 30 million objects over many events": (
        lambda: verify(zipped(b"{}\n", EMPTY_OBJECTS + b"\n", 300)),
        "at most 10,000,000 values",
    ),
    "verify: 4 GB of spaces": (lambda: verify(zipped(b"", SPACES, 4000)), "at most 256 MB"),
    "verify: blank lines": (lambda: verify(zipped(b"", b"\n" * MB, 250)), "at most 1,000,000 lines"),
    "verify: bytes that grow when replaced": (
        lambda: verify(zipped(b"", b"\xff" * MB, 250)),
        "first line may be at most 8 MB",
    ),
    "verify: nesting": (lambda: verify(b'{"a":' + b"[" * 4 * MB), "not a Turnstream export"),
    "verify: a file of 4 GB": (lambda: command("verify", sparse_file(4000 * MB)), "at most 256 MB"),
    "import: 30 million objects in the header": (
        lambda: command("import", "-", "--data-dir", sys.argv[1], given=zipped(b"[", EMPTY_OBJECTS, 300)),
        "Nothing was imported. An export's first line may be at most 8 MB",
    ),
    "backup: a record of 500 MB": (
        lambda: restore(zipped(framed(b"", 500 * MB), bytes(MB), 500)),
        f"at most {MAX_RECORD_BYTES // MB} MB",
    ),
    "backup: 60 million rows": (
        lambda: restore(zipped(framed(PIECE + array(60 * MB), 60 * MB), b"\x90" * MB, 60)),
        "<= 1000000",
    ),
    "backup: a row that claims 4 billion cells": (
        lambda: restore(zipped(framed(PIECE + array(1) + array(2**32 - 1)))),
        "a record cannot be read",
    ),
    "backup: nesting": (
        lambda: restore(zipped(framed(b"\x82\xa1x" + b"\x91" * MB))),
        "a record cannot be read",
    ),
    "backup: 250 MB of zeros": (
        lambda: restore(zipped(b"", framed(PIECE + b"\x91\x91\xc6" + MB.to_bytes(4) + bytes(MB)), 250)),
        "more than 300 times its size",
    ),
    "pack: a file of 4 GB": (lambda: pack("events.csv", 4000 * MB), "at most 1 MB"),
    "pack: a manifest of 4 GB": (lambda: pack("turnstream.toml", 4000 * MB), "at most 1 MB"),
    "pack: nested lists": (lambda: pack("a.toml", "a = " + "[" * 900_000), "at most 20 deep"),
    "pack: a dotted key": (lambda: pack("a.toml", "a" + ".a" * 400_000 + " = 1"), "at most 20 deep"),
    "pack: a long number": (lambda: pack("a.toml", "a = " + "9" * 900_000), "a.toml"),
    "pack: cells": (lambda: pack("events.csv", "id,name\n" + "x," * 450_000), "at most 500 cells"),
    "pack: rows": (lambda: pack("events.csv", "id,name\n" + "x,y\n" * 200_000), "at most 2,000 rows"),
    "pack: quotes": (lambda: pack("events.csv", "id,name\n" + '"' * 900_001), "events.csv, line 2"),
    "pack: unclosed quotes": (lambda: pack("events.csv", "id,name\n" + '"",' * 300_000 + '"'), "line 2"),
    "client: an endless answer": (lambda: client(any_route, OK, SPACES), "at most 16 MB"),
    "client: an endless refusal": (lambda: client(any_route, b"404 No\r\n\r\n", SPACES), "at most 16 MB"),
    "client: a zipped answer": (lambda: client(any_route, ZIPPED, gzip.compress(SPACES)), "at most 16 MB"),
    "client: a zipped export": (
        lambda: client(lambda own: own.export("m"), ZIPPED, gzip.compress(SPACES)),
        "at most 256 MB",
    ),
    "client: an endless event": (
        lambda: client(lambda own: next(own.follow("m")), OK + b"data:", b"x" * MB),
        "at most 2 MB",
    ),
    "client: nesting": (lambda: client(any_route, OK, b"[" * MB, 1), "not Turnstream's"),
    "sql: a long query": (
        lambda: command("sql", "--from", sys.argv[1], "-", given=SPACES * 2),
        "at most 1,000,000 characters",
    ),
    "simulate: a nested option": (
        lambda: command("simulate", "celestian", "--processes", 1, "--option", "a=" + "[" * 10**5),
        "Error:",
    ),
}


def sparse_file(size):
    with (path := Path(sys.argv[1]) / "sparse").open("wb") as file:
        file.truncate(size)
    return path


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for name, (attempt, _) in CASES.items():
        started = time.process_time()
        resource.setrlimit(resource.RLIMIT_CPU, (int(started) + CPU_SECONDS_EACH, resource.RLIM_INFINITY))
        print(json.dumps([name, attempt()[:500], round(time.process_time() - started, 2)]), flush=True)

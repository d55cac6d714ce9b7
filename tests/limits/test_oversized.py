import io
import json
import subprocess
import sys

import pytest

from events.store.backup import file as backup
from tests.limits.oversized import CASES
from tests.support.http import refusal
from tests.support.server import ENVIRONMENT


def test_each_reader_refuses_oversized_input_under_a_cap_on_memory_and_time(tmp_path):
    command = [sys.executable, "-m", "tests.limits.oversized", tmp_path]
    # Each thread would otherwise reserve address space, which the cap counts.
    done = subprocess.run(
        command, env=ENVIRONMENT | {"MALLOC_ARENA_MAX": "1"}, capture_output=True, text=True
    )
    said = {name: words for name, words, _ in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, list(said)) == (0, list(CASES)), done.stderr
    assert {name: said[name] for name, (_, cause) in CASES.items() if cause not in said[name]} == {}


def test_a_key_too_large_for_one_record_is_backed_up_in_several(monkeypatch):
    monkeypatch.setattr(backup, "MAX_RECORD_BYTES", 200)
    rows, file = [[b"%d" % number, b"x" * 50] for number in range(20)], io.BytesIO()
    backup.write(file, backup.BackupHeader("now", 2), [backup.Piece(b"ts:a", "hash", rows)])
    assert [row for piece in backup.Reader(file) for row in piece.rows] == rows
    with pytest.raises(backup.BadBackup, match="too large"):
        backup.write(file, backup.BackupHeader("now", 2), [backup.Piece(b"ts:a", "list", rows)])


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "multipart/form-data; boundary=x"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_long_form_is_refused_and_not_cut_short(server, kind, chunked):
    form = b"login=" + b"x" * 70_000
    answer = server.http.post(
        "/sign-in", content=iter([form]) if chunked else form, headers={"Content-Type": kind}
    )
    assert refusal(answer) == (413, "too_large")


def test_a_long_address_and_long_or_many_headers_are_refused(server):
    def status(query="", **headers):
        return server.http.get(f"/healthz?{query}", headers=headers).status_code

    assert [status("a" * 4000), status(a="x" * 8000)] == [200, 200]
    assert status("a" * 4100) in (400, 414)
    assert [status(a="x" * 8200), status(**{f"a{number}": "x" for number in range(101)})] == [431, 431]

"""Nothing that a user typed, or that a file holds, reaches a terminal as a control code."""

import json
import logging

import pytest

from events.exports.format import read_export
from events.exports.verify import verify
from tests.support.packs import exported
from tests.support.store import StoredMatch
from tests.turnstream.cli.test_cli import run
from turnstream.client import Refused
from turnstream.logs import _Json, _Text

# Sets the title, clears the screen with and without ESC, goes back over the line, and reverses what follows.
TYPED = "a\x1b]0;x\x07\x1b[2J\x9b2J\x08\x7f\rb\u202ec"


def is_text(printed):
    return all(line.isprintable() for line in printed.replace("\r\n", "\n").split("\n"))


@pytest.mark.parametrize("style", [[], ["--csv"], ["--json"]])
def test_sql_prints_control_codes_as_text(tmp_path, style):
    done = run("sql", "--from", tmp_path, *style, f"SELECT '{TYPED}' AS \"{TYPED}\", '李 😀' AS other")
    printed = done.stdout_bytes.decode()
    assert (is_text(printed), "\\u009b2J" in printed, "李 😀" in printed) == (True, True, True)
    if style == ["--json"]:
        assert json.loads(printed) == [{TYPED: TYPED, "other": "李 😀"}]


def test_errors_and_notes_that_quote_a_value_or_a_files_name_are_text(tmp_path):
    (exported(pack := tmp_path / "pack", "celestian") / f"{TYPED}.doc").touch()
    (empty := tmp_path / "empty").mkdir()
    for arguments in (
        ["sql", "--from", empty, f"SELECT '{TYPED}'::INT"],
        ["content", "check", pack, "--trials=0"],
    ):
        printed = run(*arguments).stderr_bytes.decode()
        assert (is_text(printed), "\\u009b2J" in printed) == (True, True)


def test_an_export_that_is_printed_is_text_and_still_verifies(parts, redis_url):
    match = StoredMatch.start(parts, entropy=TYPED).play(99)
    printed = run("export", match.id, "--redis-url", redis_url).stdout_bytes
    assert (is_text(printed.decode()), "\x9b" in match.export().decode()) == (True, True)
    assert verify(read_export(printed)).caveats == []


@pytest.mark.parametrize("formatter", [_Text("%(message)s"), _Json()])
def test_a_log_record_is_text_and_cannot_pass_for_two(formatter):
    record = logging.makeLogRecord({"msg": "Refused %s", "args": (f"{TYPED}\n2030-01-01 ERROR forged",)})
    logged = formatter.format(record)
    assert (is_text(logged), "\n2030" in logged, "forged" in logged) == (True, False, True)


def test_a_refusal_in_a_bots_traceback_is_text():
    assert is_text(str(Refused(422, "invalid_request", TYPED)))

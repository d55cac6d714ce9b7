"""The manual's chapter, run as it is written."""

import re

from tests.support.manual import replacements_in, steps_on
from tests.support.plug_ins import run


def test_each_change_fails_as_shown_and_its_mend_passes(bluff):
    exit_codes = []
    for language, file, text in steps_on("changing-a-game.md"):
        if language == "diff":
            for old, new in replacements_in(text):
                bluff.edit(old, new, file.removeprefix("bluff/"))
        elif language == "console":
            command, *shown = text.splitlines()
            done = run(*command.removeprefix("$ turnstream ").split())
            pattern = "\n".join(".*".join(map(re.escape, line.split("…"))) for line in shown)
            assert re.match(f"{pattern}\n", done.stdout), done.output
            exit_codes.append(done.exit_code)
    assert exit_codes == [0, 1, 0, 1, 0, 1, 0]

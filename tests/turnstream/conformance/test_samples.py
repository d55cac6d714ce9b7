"""`check-game` and its samples. The manual's chapter, in test_changing_a_game.py, has three more changes."""

import gzip
import re
import sys

import pytest

from domain.plugins.registry import find_game
from tests.support.plug_ins import Bluff, run
from turnstream import check_game
from turnstream.conformance.versions import version_name

QUICK = ("--players", 2, "--matches", 2, "--stride", 50)
APPLY = "        state.bid, state.turn = self.total, self.next_seat"
EVENT = "class BidRaised(PublicEvent[State, Content], frozen=True):"


def check(*options, game="bluff", exit_code=0):
    done = run("check-game", game, *QUICK, *options)
    assert done.exit_code == exit_code, done.output
    return done.output


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.gz")}


@pytest.fixture
def kept(bluff):
    """The files of the first version's samples."""
    check()
    return files_in(bluff.folder / "samples")


def test_a_version_is_recorded_once_and_old_samples_stay_as_they_are(bluff, kept):
    assert "Recorded" not in check()
    bluff.raise_rules_version()
    assert "Recorded 6 samples" in check()
    now = files_in(bluff.folder)
    assert (len(kept), len(now), kept.items() <= now.items()) == (12, 24, True)


@pytest.mark.parametrize(
    ("line", "added", "is_new"),
    [
        ("    next_seat: int", "    loud: bool = False", True),
        (EVENT, "    schema_version = 2", True),
        ("class Doubt(Action, frozen=True):", "    loud: bool = False", True),
        ("    dice: int", "    sides: int = 6", True),
        ("    step: int = 1", "    loud: bool = False", True),
        ("    turn: int = 0", "    bids: int = 0", True),
        (EVENT, '    """A docstring."""', False),
        ("    cups: list[list[int] | None]", "    hint: str = ''", False),
    ],
)
def test_only_a_stored_schema_makes_a_new_version(bluff, line, added, is_new):
    bluff.give_an_option()
    before = version_name(find_game("bluff"))
    bluff.add_after(line, added)
    assert (version_name(find_game("bluff")) != before) == is_new


def test_a_new_rules_version_does_not_excuse_an_apply_that_gives_another_state(bluff, kept):
    bluff.raise_rules_version()
    bluff.edit("= list(self.faces)", "= sorted(self.faces)")
    told = check(exit_code=1)
    assert re.search(r"rules-1-\w+/\d-\w+-bots.jsonl.gz\nAfter event \d+ \(CupShaken\), `state.cups\[", told)
    assert "mend the `apply`" in told
    assert files_in(bluff.folder) == kept


def test_an_apply_that_raises_on_old_events_is_named(bluff, kept):
    bluff.raise_rules_version()
    bluff.edit("state.bid + 1,", "state.bid + 2,")
    bluff.edit(APPLY, f"        assert self.total >= state.bid + 2\n{APPLY}")
    assert re.search(r"The `apply` of event \d+, BidRaised, raises AssertionError", check(exit_code=1))


def test_a_wrong_upcaster_is_caught(bluff, kept):
    bluff.add_after(EVENT, "    schema_version = 2", "    upcasters = {1: lambda old: old | {'total': 1}}")
    assert "(BidRaised), `state.bid` was" in check(exit_code=1)


def test_options_that_cannot_be_taken_are_named(bluff):
    bluff.give_an_option()
    check()
    bluff.edit("    step: int = 1", "    least: int = 1")
    bluff.edit("options.step", "options.least")
    told = check(exit_code=1)
    assert "cannot take this match's options" in told
    assert "unknown field `step`" in told


def test_a_lowered_rules_version_is_caught(bluff):
    bluff.raise_rules_version()
    check()
    bluff.edit("rules_version = 2", "rules_version = 1")
    assert "Never lower `rules_version`" in check(exit_code=1)


def test_a_state_may_gain_and_lose_fields(bluff):
    bluff.add_after("    turn: int = 0", "    old: int = 1")
    check()
    bluff.edit("    old: int = 1", "    new: int = 2")
    check()


@pytest.mark.parametrize("upcaster", ["old | {'log': [old['log']]}", "{'bid': old['bid']}"])
def test_a_reshaped_state_passes_once_it_has_an_upcaster(bluff, upcaster):
    bluff.add_after("    turn: int = 0", "    log: int = 0")
    check()
    bluff.edit("    log: int = 0", "    log: tuple[int, ...] = (0,)")
    assert "`state.log` was 0 and is now [0]" in check(exit_code=1)
    bluff.add_after(
        "class State(Struct):", "    schema_version = 2", f"    upcasters = {{1: lambda old: {upcaster}}}"
    )
    check()


def test_a_key_that_a_dict_gains_is_another_state(bluff):
    bluff.add_after("    turn: int = 0", "    bids: dict[int, int] = {}")
    check()
    bluff.add_after(APPLY, "        state.bids[self.seat] = self.total")
    assert "`state.bids` was {}" in check(exit_code=1)


@pytest.mark.parametrize("damage", ["cut", "edited", "no checkpoints"])
def test_a_damaged_sample_is_not_blamed_on_the_game(kept, damage):
    export = min(kept)
    if damage == "no checkpoints":
        export.with_name(export.name.replace("jsonl", "states.json")).unlink()
    else:
        edited = gzip.compress(gzip.decompress(kept[export]).replace(b'"total":', b'"total":1'))
        export.write_bytes(kept[export][:-30] if damage == "cut" else edited)
    assert f"{export} is damaged." in check(exit_code=1)


def test_an_installed_copy_is_not_written_to(bluff, tmp_path):
    (bluff.info / "RECORD").write_text("bluff/__init__.py,,\n")
    assert "is an installed copy" in check()
    assert "Recorded 6 samples" in check("--samples", tmp_path / "mine")
    assert (files_in(bluff.folder), len(files_in(tmp_path / "mine"))) == ({}, 12)


def test_an_editable_install_gets_its_samples(bluff):
    (bluff.info / "RECORD").write_text("_bluff.pth,,\n")
    (bluff.site / "_bluff.pth").touch()
    assert "Recorded 6 samples" in check()


def test_a_folder_that_cannot_be_made_is_named(bluff):
    (bluff.folder / "samples").touch()
    assert f"No samples were recorded in {bluff.folder / 'samples'}" in check(exit_code=1)


def test_two_games_may_share_a_folder(bluff, kept):
    Bluff(bluff.site, "liar")
    check("--samples", bluff.folder / "samples", game="liar")
    assert check().endswith(" 6 samples opened.\n")


def test_the_function_for_tests_writes_nothing(bluff):
    check_game(find_game("bluff"), players=2)
    assert not (bluff.folder / "samples").exists()


def test_a_question_that_fails_on_a_sample_is_named(bluff, kept):
    (bluff.folder / "questions.py").write_text(
        "from turnstream import questions\n\n\n"
        '@questions.share("Bids", by="Bid", of="Held")\n'
        "def held_bids(match):\n"
        "    yield questions.Answer(match.state.renamed)\n"
    )
    bluff.import_again()
    assert "The question `held_bids` raises AttributeError" in check(exit_code=1)
    del sys.modules["bluff.questions"]

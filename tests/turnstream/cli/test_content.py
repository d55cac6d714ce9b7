"""`turnstream content`, and the commands that take a pack."""

import json

import pytest

from tests.support.packs import edit, exported
from tests.toys.gem_bids import GemBids
from tests.turnstream.cli.test_cli import run
from turnstream.conformance import pack_trial


def test_a_pack_is_exported_edited_checked_and_simulated(tmp_path):
    pack = tmp_path / "new" / "stars"
    assert run("content", "export", "celestian", pack, "--csv").exit_code == 0
    assert "the same as the standard pack" in run("content", "check", pack, "--trials", 0).stdout
    edit(pack / "systems.csv", "Deneb", "Vega")
    checked = run("content", "check", pack)
    assert checked.exit_code == 0
    assert "in 1 place: systems.4.name.\nBots played 6 trial matches" in checked.stdout
    options = ["--content", pack, "--matches", 1, "--processes", 1, "--bots", "random", "--json"]
    assert json.loads(run("simulate", "celestian", *options).stdout)["matches"] == 1
    assert "a pack for 'celestian', not for gem-bids" in run("simulate", "gem-bids", *options).stderr


@pytest.mark.parametrize(
    ("target", "message"), [(".", "already holds board.toml"), ("board.toml", "cannot be written")]
)
def test_an_export_never_goes_over_files(tmp_path, target, message):
    (tmp_path / "board.toml").write_text("mine")
    refused = run("content", "export", "celestian", tmp_path / target)
    assert (refused.exit_code, message in refused.stderr) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        (["1", "2", "3", "4", "5", "6", "7"], "A trial match with 4 players broke after the event"),
        (["ace"] * 12, "invalid literal for int()"),
    ],
)
def test_trial_matches_catch_what_a_game_s_types_let_through(tmp_path, monkeypatch, cards, message):
    monkeypatch.setattr(pack_trial, "MOST_STEPS", 500)
    (exported(tmp_path, "gem-bids") / "pack.toml").write_text(f"cards = {cards}")
    refused = run("content", "check", tmp_path)
    assert refused.exit_code == 1
    assert message in refused.stderr


def test_a_trial_that_hangs_is_stopped(tmp_path, monkeypatch):
    def endless(*_):
        while True:
            pass

    monkeypatch.setattr(GemBids, "set_up", endless)
    monkeypatch.setattr(pack_trial, "STEP_SECONDS", 0.05)
    assert (
        "in its set-up. One step took more than"
        in run("content", "check", exported(tmp_path, "gem-bids")).stderr
    )


@pytest.mark.parametrize("command", [["serve"], ["api", "--redis-url", "unix:///nowhere"]])
def test_a_server_does_not_start_with_a_faulty_pack(tmp_path, command, monkeypatch):
    monkeypatch.setenv("TURNSTREAM_DATA_DIR", str(tmp_path / ".data"))
    edit(exported(tmp_path / "ours", "celestian") / "board.toml", "sectors = 7", "sectors = 4")
    for folder, message in [
        (tmp_path, "board.toml, sectors: "),
        (tmp_path / "gone", "No such file"),
        ("a:b", "`:` parts"),
    ]:
        refused = run(*command, "--content", folder, "--port", 0)
        assert (refused.exit_code, message in refused.stderr) == (1, True)


def test_two_packs_of_a_game_may_not_share_an_id(tmp_path):
    one, other = (exported(tmp_path / place / "ours", "gem-bids") for place in "ab")
    refused = run("serve", "--content", one, "--content", other, "--data-dir", tmp_path / "data", "--port", 0)
    assert "has the same id, ours" in refused.stderr

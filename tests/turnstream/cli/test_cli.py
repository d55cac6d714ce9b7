import json

import pytest
from click.testing import CliRunner

from tests.support.http import Seat, ok, play_out
from tests.support.server import turnstream
from tests.toys.gem_bids import GemBids
from turnstream.cli import main
from turnstream.simulation.recording import Recording


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def exported(tmp_path):
    recording = Recording(GemBids, [None, "standard"], seed=tmp_path.name)
    recording.play_out()
    path = tmp_path / "match.jsonl"
    path.write_bytes(recording.export())
    return path


def test_an_export_from_a_server_verifies_with_a_players_receipt(server, tmp_path):
    ada, bo = server.match()
    receipt = ada.act()
    play_out([ada, bo])
    path = tmp_path / "match.jsonl"
    assert run("export", ada.match, "-o", path, "--data-dir", server.folder).exit_code == 0
    assert path.read_bytes() == bo.export()
    verdict = turnstream("verify", path, "--receipt", receipt["hash"])
    assert verdict.returncode == 0
    assert f"is the hash of event {receipt['version']}." in verdict.stdout
    assert run("verify", path, "--receipt", "ab" * 32).exit_code == 1


def test_verify_names_the_first_bad_event(exported):
    lines = exported.read_text().splitlines()
    exported.write_text("\n".join(lines[:9] + lines[10:]))
    verdict = run("verify", exported)
    assert verdict.exit_code == 1
    assert verdict.output.startswith("Not sound. Event 9:")


def test_an_import_can_be_replayed_forked_and_exported_again(server, exported):
    header = json.loads(exported.read_text().splitlines()[0])
    assert run("import", exported, "--data-dir", server.folder).output.startswith("Imported")
    assert run("import", exported, "--data-dir", server.folder).output.startswith("Already here")
    watcher, person = server.spectator(header["match"]), server.person()
    assert [seat["name"] for seat in watcher.view()["seats"]] == ["Player", "Standard bot"]
    assert watcher.export() == exported.read_bytes()
    assert server.http.get(f"/matches/{watcher.match}/replay?at=11").status_code == 200
    fork = ok(person.post(f"/matches/{watcher.match}/forks", {"at": 11, "seats": ["me", "bot:random"]}))
    assert play_out([Seat(person, fork["id"], 0)])["result"]


def test_an_unsound_export_is_not_imported(server, exported):
    header = json.loads(exported.read_text().splitlines()[0])
    exported.write_bytes(exported.read_bytes()[:-40])
    assert "Nothing was imported" in run("import", exported, "--data-dir", server.folder).output
    assert server.spectator(header["match"]).get().status_code == 404


def test_a_simulation_is_repeatable_whatever_the_number_of_cores():
    def figures(*more):
        arguments = ["gem-bids", "--matches", 6, "--players", 2, "--bots", "strong,random", "--iterations", 5]
        return json.loads(turnstream("simulate", *arguments, "--json", *more).stdout) | {"seconds": 0}

    first = figures("--seed", 1)
    assert first == figures("--seed", 1, "--processes", 1) != figures("--seed", 2)
    assert (first["matches"], len(first["wins_by_seat"]), first["ended_by_limit"]) == (6, 2, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["simulate", "chess"], "no game 'chess'"),
        (["simulate", "gem-bids", "--players", 9], "2 to 4 players"),
        (["simulate", "gem-bids", "--bots", "clever"], "'clever' is not one of"),
        (["simulate", "gem-bids", "--option", "rounds=0"], "rounds"),
        (["api"], "needs --redis-url"),
    ],
)
def test_a_wrong_command_line_is_told_the_cause(arguments, cause):
    outcome = run(*arguments)
    assert outcome.exit_code
    assert cause in outcome.output

"""The programs of a release's manual, run as they were written against today's code."""

import doctest
import json
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir

import click
import pytest

import turnstream
from tests.release import cli
from tests.support.http import Seat, ok
from tests.support.packages import pip_install
from tests.support.server import ENVIRONMENT, ROOT, TURNSTREAM, Server
from tests.turnstream.launcher.test_data_folder import served_once
from turnstream.cli import main

MANUALS_ADDRESS = "http://127.0.0.1:8000"
PLUG_INS = ("bluff", "star-race")
SERVERS = ("serve", "api", "worker", "demo")
# Added to a line, since the last value of an option counts.
SHORTER = {
    "simulate": "--matches 2 --processes 1",
    "check-game": "--matches 1 --stride 20",
    "content check": "--trials 0",
}


@pytest.fixture(scope="module")
def plug_ins(release, tmp_path_factory):
    """The tutorial's game and the one that `new-game` wrote, installed in `site`."""
    folder = tmp_path_factory.mktemp("plug-ins")
    for game in PLUG_INS:
        for name, text in release.programs(game).items():
            (folder / game / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / game / name).write_text(text)
    pip_install("--target", folder / "site", *(folder / game for game in PLUG_INS))
    return folder


@pytest.fixture(scope="module")
def environment(plug_ins):
    return ENVIRONMENT | {"PYTHONPATH": f"{ENVIRONMENT['PYTHONPATH']}:{plug_ins / 'site'}"}


@pytest.fixture(scope="module")
def site(release, environment, tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("manual"), "--content", release.folder / "packs", **environment
    ) as server:
        yield server


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def test_the_python_names_are_still_offered(release):
    assert [name for name in release.program("python-names").split() if not hasattr(turnstream, name)] == []


def test_the_examples_of_game_pieces_hold(release):
    examples = doctest.DocTestParser().get_doctest(
        release.program("game-pieces.doctest"), {}, "pieces", None, 0
    )
    ran = doctest.DocTestRunner().run(examples)
    assert ran.attempted > 0
    assert ran.failed == 0


def test_the_bot_plays_a_match(release, site):
    told = output_of(sys.executable, "-c", release.program("bot.py"), site.url, env=ENVIRONMENT).splitlines()
    end = site.spectator(told[0].rpartition("/")[2]).view()
    assert [int(line.split()[0]) for line in told[1:-1]] == list(range(1, end["version"] + 1))
    assert told[-1] == f"Winners: {[end['seats'][seat]['name'] for seat in end['result']['winners']]}"


def test_the_curl_lines_make_a_move_and_read_the_metrics(release, site):
    def shell(lines):
        script = lines.replace(MANUALS_ADDRESS, site.url)
        return output_of("bash", "-euo", "pipefail", "-c", script, env=ENVIRONMENT | {"no_proxy": "*"})

    first_move = release.program("shell/api.sh").partition("\n\n")[0]
    receipt, match = shell(f'{first_move}\necho; echo "$match"').rsplit(maxsplit=1)
    assert (
        site.spectator(match).view(at=json.loads(receipt)["version"])["hash"] == json.loads(receipt)["hash"]
    )
    [metrics] = [
        line for line in release.program("shell/operating.sh").splitlines() if line.startswith("curl")
    ]
    assert "turnstream_due_matches" in shell(metrics)


def test_the_owners_packs_are_offered(release, site):
    offered = {
        pack["id"]: pack["hash"] for game in ok(site.nobody.get("/games"))["games"] for pack in game["packs"]
    }
    assert offered == release.record["packs"]


@pytest.mark.parametrize("game", PLUG_INS)
def test_a_plug_in_draws_its_board_and_is_played_to_its_end(site, game):
    with turnstream.Client.guest(site.url, "Ada") as ada:
        match = ada.create_match(game, ["me", "bot:standard"]).id
        Seat(site.nobody, match).settled()
        page = site.http.get(f"/matches/{match}")
        assert (page.status_code, "plain-board" in page.text, "<svg" in page.text) == (200, False, True)
        end = ada.play(match, 0, lambda _, prompt: prompt.actions[-1].action)
    assert end.result.winners


def test_the_new_games_own_tests_pass(plug_ins):
    command = [sys.executable, "-m", "pytest", "--quiet", "--disable-plugin-autoload"]
    assert " passed" in output_of(*command, cwd=plug_ins / "star-race", env=ENVIRONMENT)


def test_the_example_question_is_answered(release, tmp_path):
    """It was written for the toy game, so it is put beside a copy of that."""
    shutil.copytree(ROOT / "tests/toys/gem_bids", tmp_path / "gem_bids")
    (tmp_path / "gem_bids/questions.py").write_text(release.program("questions.py"))
    (info := tmp_path / "gem_bids-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: gem-bids\nVersion: 0\n")
    (info / "entry_points.txt").write_text("[turnstream.games]\ngem-bids = gem_bids:GemBids\n")
    line = ["simulate", "gem-bids", *SHORTER["simulate"].split(), "--report", tmp_path / "report.html"]
    output_of(*TURNSTREAM, *line, env=ENVIRONMENT | {"PYTHONPATH": f"{ROOT}:{tmp_path}"})
    assert "Wins by first prize taken" in (tmp_path / "report.html").read_text()


def test_the_turnstream_lines_run(release, environment, tmp_path, monkeypatch):
    """Each page's lines run in order, in a folder of their own, on the release's data."""
    monkeypatch.delenv("TURNSTREAM_REDIS_URL", raising=False)
    monkeypatch.setenv("TURNSTREAM_DATA_DIR", str(served_once(release.unpack("data", tmp_path / "data"))))
    receipt, ran = release.record["matches"]["rated"]["receipts"][0], set()
    for page, text in release.programs("shell").items():
        (folder := tmp_path / page).mkdir()
        (folder / "match.jsonl").write_bytes(release.export("rated"))
        for line in (line for line in text.splitlines() if line.startswith("turnstream ")):
            words = shlex.split(line.replace("HASH", receipt), comments=True)[1:]
            ran.add(words[0])
            with chdir(folder):
                run_line(words, environment)
    assert ran >= {"serve", "backup", "restore", "verify", "sql", "simulate", "check-game", "content"}


def run_line(words, with_plug_ins):
    name, *options = words
    shorter = (SHORTER.get(name) or SHORTER.get(" ".join(words[:2]), "")).split()
    if name in SERVERS:
        # These would listen on a fixed port, so their options are checked and they are not run.
        main.get_command(click.Context(main), name).make_context(name, options)
    elif name != "new-game" and set(PLUG_INS) & set(options):
        output_of(*TURNSTREAM, *words, *shorter, env=with_plug_ins)
    else:
        cli.run(*words, *shorter)

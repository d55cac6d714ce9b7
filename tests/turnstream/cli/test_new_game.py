"""An author's afternoon: `new-game` and the tutorial, installed with pip and played on a real server."""

import ast
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, closing, suppress

import psutil
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.support.browser import Visitors, await_turn, fits_its_window, screenshot
from tests.support.http import PATIENCE, Seat, ok, until
from tests.support.manual import files_on
from tests.support.packages import pip_install
from tests.support.server import ENVIRONMENT, Server, turnstream
from turnstream import Client
from turnstream.cli import main


def new_game(folder, name):
    with chdir(folder):
        return CliRunner().invoke(main, ["new-game", "--", name])


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("Star Race", "Try star-race."),
        ("../out", "Try out."),
        ("star--race", "Try star-race."),
        ("race\n", "Try race."),
        ("", "starts with a letter"),
        ("7-wonders", "starts with a letter"),
        ("échecs", "lower-case letters"),
        ("x" * 41, "at most 40"),
        ("engine", "is reserved"),
        ("high_frontier", "high-frontier is installed already"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(tmp_path, name, told):
    (folder := tmp_path / "in").mkdir()
    refused = new_game(folder, name)
    assert (refused.exit_code, told in refused.stderr) == (1, True), refused.output
    assert list(tmp_path.rglob("*")) == [folder]


def test_an_existing_folder_is_left_alone(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/README.md").write_text("Mine")
    refused = new_game(tmp_path, "mine")
    assert (refused.exit_code, "exists already" in refused.stderr) == (1, True)
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["Mine"]


def test_a_new_game_has_its_own_name_and_imports_only_from_turnstream(tmp_path):
    new_game(tmp_path, "dice")
    texts = {path: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    assert [path for path, text in texts.items() if "starter" in f"{path.name} {text}".lower()] == []
    nodes = [
        node for path in tmp_path.rglob("turnstream_dice/*.py") for node in ast.walk(ast.parse(texts[path]))
    ]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    imported |= {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    assert {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names} == {"turnstream"}


def test_the_tutorial_has_under_150_lines():
    assert 100 < sum(len(text.splitlines()) for text in files_on("tutorial.md").values()) < 150


def test_plug_ins_are_installed_checked_and_played(tmp_path, browser):
    """One test, since an install and a server take seconds."""
    site = tmp_path / "site"
    environment = ENVIRONMENT | {"PYTHONPATH": f"{ENVIRONMENT['PYTHONPATH']}:{site}"}
    for name in ("star-race", "bare", "broken"):
        assert new_game(tmp_path, name).exit_code == 0
    (tmp_path / "bare/turnstream_bare/board.html").unlink()
    (tmp_path / "broken/turnstream_broken/game.py").write_text("import no_such_module")
    for name, text in files_on("tutorial.md").items():
        (tmp_path / "bluff" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "bluff" / name).write_text(text)
    pip_install("--target", site, *(tmp_path / name for name in ("star-race", "bare", "broken", "bluff")))

    for game in ("star-race", "bluff"):
        checked = turnstream("check-game", game, "--players", 3, env=environment, cwd=tmp_path)
        assert (checked.returncode, "conforms" in checked.stdout) == (0, True), checked
    own_tests = [sys.executable, "-m", "pytest", "--quiet", "--disable-plugin-autoload"]
    subprocess.run(own_tests, cwd=tmp_path / "star-race", env=environment, check=True, timeout=120)

    with Server(tmp_path, **environment) as server, closing(Visitors(browser, server)) as visitors:
        assert "'broken' of turnstream-broken is skipped" in server.log.read_text()
        front = server.http.get("/").text
        assert [f'id="{game}"' in front for game in ("star-race", "bluff", "broken")] == [True, True, False]
        match = play_and_rewind(server, tmp_path / "match.jsonl")
        verified = turnstream("verify", tmp_path / "match.jsonl", env=environment)
        assert verified.stdout.startswith(f"Sound: match {match}"), verified
        for page in ("/games/star-race/rules", "/games/star-race/cover.svg", f"/matches/{match}/audit"):
            assert server.http.get(page).status_code == 200
        assert until(lambda: ok(server.nobody.get("/games/star-race/stats"))["tables"]["scoring_totals"])
        play_on_the_board(server, visitors, "star-race", "Stand", rounds=1)
        play_on_the_board(server, visitors, "bluff", "Bid 24")
        plain = play_on_the_board(server, visitors, "bare", "Stand", rounds=1).locator(".plain-board")
        expect(plain.get_by_role("heading")).to_have_text(["1 <b>Ada", "2 Standard bot"])
        expect(plain).to_contain_text("Last total")
        assert visitors.errors == []
        play_through_a_crash(server)


def play_and_rewind(server, export):
    ada = Client.guest(server.url, "Ada")
    match = ada.create_match("star-race", ["me", "bot:standard", "bot:random"], options={"rounds": 2}).id
    prompt = until(lambda: ada.view(match, 0).prompt)
    start = ada.view(match, 0)
    assert [each["hand"]["secret"] is None for each in start.board["seats"]] == [False, True, True]
    ada.act(match, 0, prompt.id, {"type": "roll"})
    until(lambda: ada.view(match, 0).board != start.board)
    ada.rewind(match, 0, start.version)
    assert ada.view(match, 0).board == start.board
    assert ada.play(match, 0, lambda view, prompt: {"type": "stand"}).result.reason == "points"
    assert [event.type for event in ada.events(match) if event.undone and event.type.startswith("Die")] == [
        "DieTaken",
        "DieRolled",
    ]
    export.write_bytes(ada.export(match))
    return match


def play_through_a_crash(server):
    ada = Client.guest(server.url, "Ada")
    match, moves = ada.create_match("star-race", ["me", "bot:random"], options={"rounds": 3}).id, []
    web = server.children("--listening-on")
    assert web

    def choose(view, prompt):
        moves.append(prompt.id)
        for process in web if len(moves) == 2 else ():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        return {"type": "stand"}

    with ThreadPoolExecutor() as pool:
        followed = pool.submit(list, ada.follow(match))
        end = ada.play(match, 0, choose)
        assert [event.seq for event in followed.result(PATIENCE)] == list(range(1, end.version + 1))
    assert len(moves) == [event.seat for event in ada.events(match) if event.type == "Stood"].count(0) == 3


def play_on_the_board(server, visitors, game, last_move, **options):
    """A match against the computer, on a phone, that one click brings to its end."""
    ada = server.person("<b>Ada")
    made = ok(ada.post("/matches", {"game": game, "seats": ["me", "bot:standard"], "options": options}))
    page = visitors.at(Seat(ada, made["id"], 0), width=390)
    assert await_turn(page)
    assert fits_its_window(page)
    screenshot(page, f"plug-in-{game}")
    page.locator("#board, #prompt").get_by_role("button", name=last_move).click()
    expect(page.locator(".verdict")).to_be_visible()
    return page

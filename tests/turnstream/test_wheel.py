"""The wheel, installed where the checkout cannot be imported. `scripts/check-package` does the long check."""

import re
import subprocess
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.http import Seat, ok, until
from tests.support.packages import pip_install
from tests.support.server import ROOT, Server

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
GAMES = sorted(PROJECT["project"]["entry-points"]["turnstream.games"])


def built_in(folder):
    return next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))


def installed(wheel, folder):
    """A new environment that borrows this one's libraries, but not its path to the checkout."""
    venv.create(folder, symlinks=True)
    pip_install("--no-deps", "--ignore-installed", wheel, python=folder / "bin/python")
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


class Demo(Server):
    def command(self):
        return [self.folder.parent / "venv/bin/turnstream", "demo"]


def test_the_wheel_holds_every_file_of_its_packages_but_the_samples_and_nothing_else(tmp_path):
    packages = ("turnstream", "api", "workers", "projections", "events", "domain")
    files = [path for package in packages for path in (ROOT / package).rglob("*") if path.is_file()]
    wanted = {str(path.relative_to(ROOT)) for path in files if "cache" not in path.parent.name}
    wanted = {name for name in wanted if "/samples/" not in name}
    with zipfile.ZipFile(built_in(tmp_path)) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
    assert {".lua", ".js", ".css", ".html", ".md", ".toml"} <= {Path(name).suffix for name in wanted}


@pytest.mark.long
def test_the_wheels_demo_shows_and_plays_every_game_and_leaves_no_data(tmp_path):
    """One test, since an install and a server take seconds."""
    programs, temporary = installed(built_in(tmp_path), tmp_path / "venv"), tmp_path / "temporary"
    search_path = [programs / "python", "-P", "-c", "import sys; print(*sys.path, sep='\\n')"]
    assert str(ROOT) not in subprocess.check_output(search_path, env={}, text=True).splitlines()
    temporary.mkdir()
    # A demo that heeded any of these would fail, or leave the folder behind.
    real = tmp_path / "real"
    own_settings = {f"TURNSTREAM_{name}_URL": f"unix://{real}/redis.sock" for name in ("REDIS", "QUEUE")}
    own_settings["TURNSTREAM_DATA_DIR"] = str(real)

    with Demo(tmp_path, "--matches", "2", PYTHONPATH="", TMPDIR=str(temporary), **own_settings) as demo:
        assert [game["id"] for game in ok(demo.nobody.get("/games"))["games"]] == GAMES
        assert len(list(temporary.glob("turnstream-demo-*"))) == 1
        for game in GAMES:
            make_first_move(demo, game)
        until(lambda: len(finished(demo)) == 2 * len(GAMES), 120)
        assert sorted(match["game"] for match in finished(demo)) == sorted(GAMES * 2)
        lobby = demo.http.get("/lobby").text
        for match in finished(demo)[-len(GAMES) :]:
            assert f"/matches/{match['id']}" in lobby
            assert "<svg" in demo.http.get(f"/matches/{match['id']}/replay").text
            assert ok(demo.nobody.get(f"/games/{match['game']}/stats"))["tables"]["seats"]
    assert (demo.process.returncode, real.exists(), list(temporary.glob("turnstream-demo-*"))) == (
        0,
        False,
        [],
    )


def finished(demo):
    return ok(demo.nobody.get("/matches", status="finished"))["matches"]


def make_first_move(server, game):
    ada = server.person()
    match = ok(ada.post("/matches", {"game": game, "seats": ["me", "bot:random"]}))["id"]
    seat = Seat(ada, match, 0)
    assert seat.when(lambda view: view["prompt"])["version"] < seat.act()["version"]
    page = server.http.get(f"/matches/{match}").text
    assert "<svg" in page.partition('id="board"')[2]
    assert "<h2>" in server.http.get(f"/games/{game}/rules").text
    for file in re.findall(r'(?:src|href)="([^"]*\.(?:js|css|svg))"', page):
        assert server.http.get(file).status_code == 200, file

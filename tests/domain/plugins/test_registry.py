"""Broken plug-ins, each made by one change to the game that `new-game` writes."""

import itertools

import pytest

from domain.plugins import registry
from domain.plugins.registry import UnknownGame, find_game, installed_games
from turnstream.scaffold import write_plug_in

NUMBERS = itertools.count()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of installed packages, which the registry has not looked at yet."""
    monkeypatch.syspath_prepend(tmp_path)
    caches = (registry.find_game, registry.installed_games, registry._load)
    for cached in caches:
        cached.cache_clear()
    yield tmp_path
    for cached in caches:
        cached.cache_clear()


def register(site, package, game_id, target):
    info = site / f"{package}-0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 0\n")
    (info / "entry_points.txt").write_text(f"[turnstream.games]\n{game_id} = {target}\n")


def plug_in(site, file="game.py", old="", new=""):
    game_id = f"toy{next(NUMBERS)}"
    package = f"turnstream_{game_id}"
    path = (write_plug_in(game_id, site) / package).rename(site / package) / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    register(site, package, game_id, f"{package}.game:Rules")
    return game_id


def test_a_sound_plug_in_is_found_without_a_word(site, caplog):
    assert find_game(plug_in(site)) in installed_games()
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (
            "events.py",
            "",
            "import no_such\n",
            "events.py, line 1: ModuleNotFoundError: No module named 'no_such'",
        ),
        ("game.py", "", "\ndef (\n", "game.py, line 2: SyntaxError"),
        ("game.py", "", "raise SystemExit(3)\n", "game.py, line 1: SystemExit: 3"),
        ("game.py", "class Rules", "class Other", "has no attribute 'Rules'"),
        ("game.py", "class Rules", "Rules = 7\nclass Other", "must name a subclass of Game"),
        ("game.py", "(Game[State, Content, MatchOptions, View])", "(Game)", "must name a subclass of Game"),
        ("game.py", 'id = "', 'id = "other-', "must be the name of its entry point"),
        ("game.py", "summary =", "summery =", "must set `summary`"),
        ("game.py", "2, 4", "4, 2", "`min_players` must be from 1"),
        ("game.py", "endings =", "ends =", "must define endings"),
        ("game.py", "def why_not", "def why", "must define why_not"),
        ("game.py", "(Roll, Stand)", "(Roll, Stand())", "must hold subclasses of Action"),
        ("events.py", "class Stood", "class Resigned", "not the engine's: Resigned"),
        ("game.py", '"Rounds")] = 5', '"Rounds")]', "needs a default: rounds"),
        ("content/pack.toml", "= 13", "= ", "pack.toml"),
        ("content/pack.toml", "= 13", "= 99", "target"),
        ("questions.py", "", "1 / 0\n", "questions.py, line 1: ZeroDivisionError"),
    ],
)
def test_a_broken_plug_in_is_reported_once_and_skipped(site, caplog, file, old, new, cause):
    game_id = plug_in(site, file, old, new)
    offered = [game.id for game in installed_games()]
    assert game_id not in offered
    assert "celestian" in offered
    with pytest.raises(UnknownGame, match="could not be loaded") as refusal:
        find_game(game_id)
    assert str(site) not in str(refusal.value)
    [report] = caplog.messages
    assert f"{game_id!r} of turnstream_{game_id} is skipped" in report
    assert cause in report


@pytest.mark.parametrize("game_id", ["Big Game", "a/b", "engine"])
def test_an_id_that_does_not_fit_an_address_or_a_schema_is_skipped(site, caplog, game_id):
    register(site, "odd", game_id, "tests.toys.gem_bids:GemBids")
    assert game_id not in [game.id for game in installed_games()]
    assert "id" in caplog.messages[0].partition("is skipped")[2]


def test_no_plug_in_replaces_a_game_of_our_own(site, caplog):
    register(site, "a_rival", "celestian", "tests.toys.gem_bids:GemBids")
    assert find_game("celestian").name == "Celestian"
    assert "registered by a_rival and turnstream. Only Turnstream's own is used" in caplog.text


def test_two_plug_ins_with_one_id_are_both_skipped(site, caplog):
    game_id = plug_in(site)
    register(site, "a_rival", game_id, f"turnstream_{game_id}.game:Rules")
    assert game_id not in [game.id for game in installed_games()]
    assert f"registered by a_rival and turnstream_{game_id}. It is skipped" in caplog.text

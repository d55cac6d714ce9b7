"""A plug-in copy of Gem Bids, which a test upgrades, breaks and removes under its stored matches."""

import importlib
import shutil
import sys
from contextlib import contextmanager
from dataclasses import replace

from domain.plugins import registry
from events.log.snapshots import code_fingerprint
from tests.support.store import StoredMatch, another_process
from tests.toys.gem_bids import GemBids

GAME, PACKAGE = "changing-bids", "changing_bids"

NOBODY_MAY_SEAL = """
before = GemBids.actions
GemBids.actions = lambda *given: [each for each in before(*given) if not isinstance(each, Seal)]
"""
SECOND_VERSION = "GemBids.rules_version = 2\n"
FAILS_ON_IMPORT = "import a_library_that_is_not_installed\n"
AN_EVENT_FAILS = "BidMade.apply = lambda self, state: 1 / 0\n"


class ChangingGame:
    def __init__(self, folder):
        self.folder = folder
        self.install()

    def install(self, change=""):
        """`change` is code that is added to the end of the game's."""
        self.uninstall()
        source = shutil.copytree(GemBids.folder, self.folder / PACKAGE) / "__init__.py"
        source.write_text(source.read_text().replace(GemBids.id, GAME) + change)
        (about := self.folder / f"{PACKAGE}-0.dist-info").mkdir()
        (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {GAME}\nVersion: 0\n")
        (about / "entry_points.txt").write_text(f"[turnstream.games]\n{GAME} = {PACKAGE}:GemBids\n")

    def uninstall(self):
        for each in self.folder.glob(f"{PACKAGE}*"):
            shutil.rmtree(each)


class Installation:
    """A store and the plug-in, in this process, with no workers."""

    def __init__(self, parts, game):
        self.parts, self.game, self._matches = parts, game, []

    def match(self, **terms):
        self._matches.append(match := StoredMatch.start(self.parts, GAME, **terms).roll())
        return match

    def restart(self, change="", review=True):
        """With this change to the game or, for None, without the game."""
        if change is None:
            self.game.uninstall()
        else:
            self.game.install(change)
        _forget_games()
        self.parts.subscriber.close()
        self.parts = another_process(self.parts)
        for match in self._matches:
            match.parts = self.parts
        if review:
            self.parts.review()

    def work(self, kind):
        replace(self.parts.worker_services(), listening_seconds=0).drain(kind)


@contextmanager
def installed(parts, folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    installation = Installation(parts, ChangingGame(folder))
    _forget_games()
    try:
        yield installation
    finally:
        installation.parts.subscriber.close()
        installation.game.uninstall()
        _forget_games()


def _forget_games():
    sys.modules.pop(PACKAGE, None)
    importlib.invalidate_caches()
    for remembering in (registry.find_game, registry.installed_games, registry._load, code_fingerprint):
        remembering.cache_clear()

"""The tutorial's game as a plug-in whose code a test changes. `import_again` stands in for a restart."""

import importlib
import shutil
import sys

from click.testing import CliRunner

from domain.plugins import registry
from events.log.snapshots import code_fingerprint
from tests.support.manual import files_on
from turnstream.cli import main


class PlugIn:
    def __init__(self, site, name="bluff"):
        self.site, self.name, self.folder = site, name, site / name
        self.info = site / f"{name}-0.dist-info"
        for path, text in files_on("tutorial.md").items():
            if path.startswith("bluff/"):
                file = self.folder / path.removeprefix("bluff/")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text.replace('"bluff"', f'"{name}"'))
        self.install()

    def install(self):
        self.info.mkdir()
        (self.info / "METADATA").write_text(f"Name: {self.name}\nVersion: 0\n")
        (self.info / "entry_points.txt").write_text(f"[turnstream.games]\n{self.name} = {self.name}:Bluff\n")
        self.import_again()

    def remove(self):
        shutil.rmtree(self.info)
        self.import_again()

    def edit(self, old, new, file="__init__.py"):
        text = (self.folder / file).read_text()
        assert text.count(old) == 1, old
        (self.folder / file).write_text(text.replace(old, new))
        self.import_again()

    def add_after(self, line, *added, file="__init__.py"):
        self.edit(f"{line}\n", "\n".join([line, *added, ""]), file)

    def give_an_option(self):
        """`step` is the least raise."""
        self.edit("class State(", "class Stakes(Options, frozen=True):\n    step: int = 1\n\n\nclass State(")
        self.edit("Content, Options, View]", "Content, Stakes, View]")
        self.edit("state.bid + 1,", "state.bid + int(self.options.step),")

    def strand_the_highest_bid(self):
        """A new rule: bids end at 20. A seat that faces a higher one can neither bid nor doubt."""
        self.edit("6 * self.content.dice * self.players + 1)", "21)")
        self.edit("if state.bid else [])", "if 0 < state.bid <= 20 else [])")
        self.raise_rules_version()

    def raise_rules_version(self):
        self.add_after("    min_players, max_players = 2, 4", "    rules_version = 2")

    def import_again(self):
        # Python would take a file of the same size, changed in the same second, to be compiled already.
        shutil.rmtree(self.folder / "__pycache__", ignore_errors=True)
        sys.modules.pop(self.name, None)
        importlib.invalidate_caches()
        for cached in (registry.find_game, registry.installed_games, registry._load, code_fingerprint):
            cached.cache_clear()


def run(*arguments):
    """The `turnstream` command, in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

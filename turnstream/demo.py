"""A server with a store of its own, which bots fill with finished matches."""

import logging
import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from domain.bots import BotName
from domain.contract.game import AnyGame
from domain.contract.refusal import Refusal
from domain.plugins.registry import installed_games
from events.log.chain import GENESIS
from events.log.envelope import encode_commits
from events.log.streams import MatchSecrets
from events.log.writer import Command
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.serving import serve
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.launcher.web import listen
from turnstream.logs import announce
from turnstream.settings import CannotRun, Settings, variable
from turnstream.simulation.recording import Recording
from turnstream.wiring import Parts

logger = logging.getLogger(__name__)

_MOST_PLAYERS = 4
_MOST_EVENTS = 20_000


def serve_demo(host: str, port: int, matches: int, data_dir: Path | None) -> None:
    """One match of each game is played before the server opens, and the rest while it runs."""
    # Child processes read these variables, which could point them at a real store or mail server.
    for name in [name for name in os.environ if name.startswith(variable(""))]:
        del os.environ[name]
    listen(host, port).close()
    with ExitStack() as stack:
        folder = data_dir or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="turnstream-demo-")))
        private = PrivateRedis(folder)
        _check_empty(private.folder)
        stack.enter_context(private.claimed())
        supervisor = stack.enter_context(Supervisor())
        supervisor.stop_on_signals()
        private.start(supervisor)
        settings = Settings(host=host, port=port, data_dir=folder, redis_url=private.url)
        if not supervisor.stopping.is_set():
            announce("Bots are playing. Their matches will be in the Lobby, and charts under Statistics.")
            announce(f"The data is in {folder}{'' if data_dir else ', and is deleted when the demo stops'}.")
            add_matches(Parts.wire(settings), [0])
        if not supervisor.stopping.is_set():
            if matches > 1:
                supervisor.start(
                    Child("bots", [sys.executable, "-P", "-m", __name__, private.url, str(matches)])
                )
            serve(settings)


def add_matches(parts: Parts, numbers: Iterable[int]) -> None:
    games = list(installed_games())
    for number in numbers:
        for game in list(games):
            try:
                recording = _played(game, number)
            except Refusal as error:
                logger.warning("The demo goes on without %s. %s", game.name, error)
                games.remove(game)
            else:
                _store(parts, recording)


def _played(game: type[AnyGame], number: int) -> Recording:
    every_count = range(game.min_players, game.max_players + 1)
    counts = [count for count in every_count if 1 < count <= _MOST_PLAYERS] or [game.min_players]
    bots: list[BotName] = ["standard"] * counts[number % len(counts)]
    # Now and then a weaker bot, so that the win rates have something to compare.
    if number % 4 == 3:
        bots[number // 4 % len(bots)] = "random"
    recording = Recording(game, bots, number, visibility="public")
    recording.play_out(_MOST_EVENTS)
    return recording


def _store(parts: Parts, recording: Recording) -> None:
    seed = recording.match.seed
    parts.packs.save(recording.pack)
    entries = encode_commits(recording.commits, seed, GENESIS)
    parts.writer.create(recording.record, entries, Command("demo"), MatchSecrets(seed.hex()))


def _check_empty(folder: Path) -> None:
    if folder.is_dir() and os.access(folder, os.R_OK) and any(folder.iterdir()):
        raise CannotRun(f"{folder} is not empty. A demo needs a new folder, so that it mixes with nothing.")


if __name__ == "__main__":
    # The web server gets the CPU first.
    os.nice(10)
    add_matches(Parts.wire(Settings(redis_url=sys.argv[1])), range(1, int(sys.argv[2])))
    announce("The bots have played all their matches.")

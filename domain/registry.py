"""Finds games through their entry point, ours as any third party's."""

import logging
from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points

from domain.content import standard_content
from domain.game import AnyGame, Game
from domain.refusal import InvalidRequest

ENTRY_POINT = "turnstream.games"

logger = logging.getLogger(__name__)


class UnknownGame(InvalidRequest):
    pass


def game_ids() -> Iterable[str]:
    return sorted(entry_points(group=ENTRY_POINT).names)


@cache
def find_game(game_id: str) -> type[AnyGame]:
    for point in entry_points(group=ENTRY_POINT, name=game_id):
        try:
            game = point.load()
            if not (issubclass(game, Game) and game.id == game_id):
                raise TypeError(f"{point.value} is not a Game whose id is {game_id!r}")
            standard_content(game)
        except Exception as error:
            raise UnknownGame(f"The game {game_id!r} could not be loaded: {error!r}") from error
        found: type[AnyGame] = game
        return found
    raise UnknownGame(f"There is no game {game_id[:60]!r}. The games are: {', '.join(game_ids())}.")


@cache
def installed_games() -> tuple[type[AnyGame], ...]:
    """Every game that loads. A broken one is reported and skipped."""
    games = []
    for game_id in game_ids():
        try:
            games.append(find_game(game_id))
        except UnknownGame as error:
            logger.warning("%s", error)
    return tuple(games)

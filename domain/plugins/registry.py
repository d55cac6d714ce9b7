"""Finds games through their entry points. Turnstream's own five register like any plug-in."""

import logging
import traceback
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from domain.contract.game import AnyGame
from domain.contract.refusal import InvalidRequest
from domain.plugins.validation import InvalidGame, validated

ENTRY_POINT = "turnstream.games"

logger = logging.getLogger(__name__)


class UnknownGame(InvalidRequest):
    pass


def game_ids() -> Iterable[str]:
    """Of every game that is registered, whether or not it loads."""
    return sorted(entry_points(group=ENTRY_POINT).names)


@cache
def find_game(game_id: str) -> type[AnyGame]:
    if game_id not in game_ids():
        raise UnknownGame(f"There is no game {game_id[:60]!r}. The games are: {', '.join(game_ids())}.")
    if game := _load(game_id):
        return game
    # Players may read this, so the cause, which names files, is only logged.
    raise UnknownGame(f"The game {game_id!r} could not be loaded. The log says why.")


@cache
def installed_games() -> tuple[type[AnyGame], ...]:
    """Every game that loads. A broken one is reported and skipped."""
    return tuple(filter(None, map(_load, game_ids())))


@cache
def _load(game_id: str) -> type[AnyGame] | None:
    points = list(entry_points(group=ENTRY_POINT, name=game_id))
    # Two games with one id would read each other's matches. Ours wins, and two plug-ins are both skipped.
    chosen = [point for point in points if _package(point) == "turnstream"] or points
    if len(points) > 1:
        owners = " and ".join(sorted(map(_package, points)))
        outcome = (
            "Only Turnstream's own is used" if len(chosen) == 1 else "It is skipped until one is removed"
        )
        logger.warning("The game %r is registered by %s. %s.", game_id, owners, outcome)
    if len(chosen) > 1:
        return None
    try:
        return validated(chosen[0].load(), game_id)
    except (Exception, SystemExit) as error:
        logger.warning("The game %r of %s is skipped. %s", game_id, _package(chosen[0]), _cause(error))
        return None


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.value


def _cause(error: BaseException) -> str:
    if isinstance(error, InvalidGame):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    modules = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    place = f"{modules[-1].filename}, line {modules[-1].lineno}: " if modules else ""
    return f"{place}{type(error).__name__}: {error}"


def game_name(game_id: str) -> str:
    """The id itself, if the game is not installed."""
    return next((game.name for game in installed_games() if game.id == game_id), game_id)

"""Copies the plug-in in `starter/` under a new name."""

import re
import shutil
from pathlib import Path

from domain.plugins.registry import game_ids
from domain.plugins.validation import GAME_ID, MAX_ID_LENGTH, InvalidGame, check_id
from turnstream.settings import CannotRun

_STARTER = Path(__file__).parent / "starter"
_SUFFIXES = (".py", ".toml", ".md", ".html", ".css", ".svg")


def write_plug_in(game_id: str, parent: Path) -> Path:
    """Returns its folder, which is written whole or not at all."""
    _check_name(game_id)
    names = {
        "starter-game": game_id,
        "starter_game": _as_identifier(game_id),
        "Starter Game": _as_identifier(game_id).replace("_", " ").title(),
    }

    def renamed(text: str) -> str:
        return re.sub("|".join(names), lambda found: names[found[0]], text)

    folder = parent / game_id
    try:
        folder.mkdir()
    except FileExistsError as error:
        raise CannotRun(f"{folder} exists already, and was left alone. Choose another name.") from error
    except OSError as error:
        raise CannotRun(f"{folder} cannot be made: {error.strerror}.") from error
    try:
        for source in (path for path in _STARTER.rglob("*") if path.suffix in _SUFFIXES):
            target = folder / renamed(str(source.relative_to(_STARTER)))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(renamed(source.read_text(encoding="utf-8")), encoding="utf-8")
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise CannotRun(f"{folder} could not be written: {error.strerror}.") from error
    return folder


def _check_name(game_id: str) -> None:
    try:
        check_id(game_id)
    except InvalidGame as error:
        near = "-".join(re.findall(r"[^\W_]+", Path(game_id).name.lower()))
        is_better = near != game_id and GAME_ID.fullmatch(near) and len(near) <= MAX_ID_LENGTH
        hint = f" Try {near}." if is_better else ""
        raise CannotRun(f"{game_id[:60]!r} cannot name a game. {error}{hint}") from error
    # Names that differ only in hyphens and underscores would be one package, and one schema in SQL.
    for taken in game_ids():
        if _as_identifier(taken) == _as_identifier(game_id):
            raise CannotRun(f"A game called {taken} is installed already. Choose another name.")


def _as_identifier(game_id: str) -> str:
    return game_id.replace("-", "_")

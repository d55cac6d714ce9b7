"""What a plug-in must be before it is offered, so that a broken one cannot break a page that lists games."""

import inspect
import re
from collections import Counter

from domain.contract.action import Action
from domain.contract.event import Event
from domain.contract.game import AnyGame, Game
from domain.contract.options import options_schema
from domain.contract.questions import questions_of
from domain.match.all_events import ENGINE_EVENTS
from domain.packs.content import standard_content
from domain.packs.source import BadPack

GAME_ID = re.compile(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*")
MAX_ID_LENGTH = 40
RESERVED_IDS = ("engine", "main", "memory", "system", "temp", "information_schema", "pg_catalog")
"""A game's id is also its schema in SQL, where these are taken."""

_DECLARED = {"id": str, "name": str, "summary": str, "min_players": int, "max_players": int}


class InvalidGame(Exception):
    pass


def check_id(game_id: str) -> None:
    if not GAME_ID.fullmatch(game_id) or len(game_id) > MAX_ID_LENGTH:
        raise InvalidGame(
            f"A game's id starts with a letter, and has at most {MAX_ID_LENGTH} lower-case letters, "
            "digits and single hyphens or underscores between them."
        )
    if game_id.replace("-", "_") in RESERVED_IDS:
        raise InvalidGame(f"The id {game_id!r} is reserved.")


def validated(found: object, game_id: str) -> type[AnyGame]:
    """What the entry point loaded, if it is a complete game. Raises InvalidGame."""
    check_id(game_id)
    if not (isinstance(found, type) and issubclass(found, Game) and hasattr(found, "state_type")):
        raise InvalidGame(
            f"Its entry point must name a subclass of Game[State, Content, Options, View]: {found!r:.80}"
        )
    _check_declarations(found, game_id)
    _check_records(found)
    try:
        standard_content(found)
    except BadPack as error:
        raise InvalidGame(f"Its pack in {found.folder / 'content'} is bad. {error}") from error
    if required := options_schema(found).get("required"):
        raise InvalidGame(f"Each option needs a default: {', '.join(required)}.")
    questions_of(found)
    return found


def _check_declarations(game: type[AnyGame], game_id: str) -> None:
    for name, kind in _DECLARED.items():
        if not (isinstance(getattr(game, name, None), kind) and getattr(game, name)):
            raise InvalidGame(
                f"{game.__name__} must set `{name}`, as {'text' if kind is str else 'a number from 1'}."
            )
    if game.id != game_id:
        raise InvalidGame(f"{game.__name__}.id is {game.id!r}, but must be the name of its entry point.")
    if not 1 <= game.min_players <= game.max_players:
        raise InvalidGame("`min_players` must be from 1 to `max_players`.")
    missing = [name for name in ("endings", "event_types", "action_types") if not getattr(game, name, None)]
    if missing or inspect.isabstract(game):
        raise InvalidGame(
            f"{game.__name__} must define {', '.join([*missing, *sorted(game.__abstractmethods__)])}."
        )


def _check_records(game: type[AnyGame]) -> None:
    for name, base in (("event_types", Event), ("action_types", Action)):
        for kind in getattr(game, name):
            if not (isinstance(kind, type) and issubclass(kind, base)):
                raise InvalidGame(f"`{name}` must hold subclasses of {base.__name__}, not {kind!r:.80}.")
    events = (*ENGINE_EVENTS, *game.event_types)
    if twice := [name for name, uses in Counter(kind.__name__ for kind in events).items() if uses > 1]:
        raise InvalidGame(f"An event's name must be its own, and not the engine's: {', '.join(twice)}.")

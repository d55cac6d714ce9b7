"""The installed game for a stored match, with that match's content and options brought up to date."""

import logging
from contextlib import suppress
from threading import Lock
from typing import Any

import msgspec
from cachetools import LRUCache, cached
from msgspec import inspect

from domain.codec import from_data
from domain.contract.game import AnyGame, Options
from domain.contract.options import check_players
from domain.contract.upcasting import upcast
from domain.match.match import MissingGame
from domain.match.record import Terms
from domain.packs.content import standard_pack
from domain.packs.shapes import Shape, choices_of, shape_of
from domain.packs.source import Pack
from domain.plugins.registry import UnknownGame, find_game, game_ids

logger = logging.getLogger(__name__)


def rules_for(terms: Terms, pack: Pack) -> AnyGame | MissingGame:
    """`pack` is the one whose hash is in the terms."""
    try:
        game = find_game(terms.game)
    except UnknownGame:
        cause = "could not be loaded" if terms.game in game_ids() else "is not installed"
        return MissingGame(terms.game, terms.game, f"The game {terms.game[:40]} {cause} on this server.")
    part = "number of players"
    try:
        check_players(game, terms.players)
        part = "content pack"
        content = _content(game, terms.content, terms.content_version, pack)
        part = "options"
        rules = game(terms.players, content, _options(game, terms))
        rules.blank_state()
    except Exception as error:
        logger.warning("%s cannot take a stored match's %s: %r", game.name, part, error)
        cause = f"The installed version of {game.name} cannot take this match's {part}."
        return MissingGame(game.id, game.name, cause, detail=f"{type(error).__name__}: {error}")
    return rules


# One object for each pack, since games key their own caches on it.
@cached(
    LRUCache(32), key=lambda game, content_hash, version, pack: (game, content_hash, version), lock=Lock()
)
def _content(game: type[AnyGame], content_hash: str, version: int, pack: Pack) -> Any:
    data = upcast(pack, version, game.content_type)
    try:
        return from_data(data, game.content_type)
    except msgspec.ValidationError:
        return from_data(
            with_new_fields(data, standard_pack(game), shape_of(game.content_type)), game.content_type
        )


def with_new_fields(stored: Any, standard: Any, shape: Shape) -> Any:
    """The stored data, with each required field that it lacks copied from the standard pack."""
    for choice in choices_of(shape):
        if isinstance(choice, inspect.StructType) and _both(dict, stored, standard):
            if (
                choice.tag_field
                and not stored.get(choice.tag_field) == standard.get(choice.tag_field) == choice.tag
            ):
                continue
            new = {}
            for field in choice.fields:
                name = field.encode_name
                if name in standard and (name in stored or field.required):
                    new[name] = with_new_fields(stored.get(name, standard[name]), standard[name], field.type)
            return stored | new
        if isinstance(choice, inspect.DictType) and _both(dict, stored, standard):
            return {
                key: with_new_fields(part, standard.get(key), choice.value_type)
                for key, part in stored.items()
            }
        if isinstance(choice, inspect.CollectionType) and _both(list, stored, standard):
            return [with_new_fields(item, _same_card(item, standard), choice.item_type) for item in stored]
    return stored


def _both(kind: type, *values: object) -> bool:
    return all(isinstance(value, kind) for value in values)


def _same_card(card: Any, cards: list[Any]) -> Any:
    """The card with the same id or, if it has none, the first that has all its values."""
    if not isinstance(card, dict):
        return None
    wanted = {"id": card["id"]} if "id" in card else card
    return next((each for each in cards if isinstance(each, dict) and wanted.items() <= each.items()), None)


def _options(game: type[AnyGame], terms: Terms) -> Options:
    data = upcast(terms.options, terms.options_version, game.options_type)
    try:
        return from_data(data, game.options_type)
    except msgspec.ValidationError:
        kinds = {field.encode_name: field.type for field in msgspec.structs.fields(game.options_type)}
        return from_data(
            {name: _retyped(data[name], kinds.get(name, Any)) for name in data}, game.options_type
        )


def _retyped(value: object, kind: Any) -> object:
    """For an option whose type has changed to one that holds the same value, as from 3 to "3"."""
    for form in (value, str(value)):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(form, kind, strict=False)
    return value

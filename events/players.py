"""Players, their tokens and what they typed. It is kept beside the log, so that it can be erased."""

import hashlib
import secrets
from collections.abc import Collection

from msgspec import Struct

from domain.action import MAX_TEXT_LENGTH
from domain.refusal import InvalidRequest
from events import clock
from events.store import Store
from events.typed_text import one_line

MAX_NAME_LENGTH = 40


class Player(Struct, frozen=True):
    id: str
    name: str


def player_key(player: str, part: str = "profile") -> str:
    return f"ts:player:{{{player}}}:{part}"


def _token_key(token: str) -> str:
    return f"ts:token:{hashlib.sha256(token.encode()).hexdigest()}"


class Players:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis

    def create(self, name: str) -> tuple[Player, str]:
        """A guest, and their token."""
        player = Player(secrets.token_hex(8), _checked_name(name))
        token = secrets.token_urlsafe(32)
        self._redis.hset(player_key(player.id), mapping={"name": player.name, "created": clock.now()})
        self._redis.set(_token_key(token), player.id)
        return player, token

    def with_token(self, token: str) -> Player | None:
        player = self._redis.get(_token_key(token))
        name = player and self._redis.hget(player_key(player.decode()), "name")
        return Player(player.decode(), name.decode()) if name else None

    def names(self, players: Collection[str]) -> dict[str, str]:
        return self._read({player: (player_key(player), "name") for player in players})

    def keep_text(self, player: str, text: str) -> str | None:
        """Store typed text, and return the mark that stands for it in the log. Blank text has none."""
        line = one_line(text, "Typed text", MAX_TEXT_LENGTH)
        if not line:
            return None
        reference = secrets.token_hex(6)
        self._redis.hset(player_key(player, "texts"), reference, line)
        return f"{{text:{player}/{reference}}}"

    def texts(self, marks: Collection[str]) -> dict[str, str]:
        parts = {mark: mark.removeprefix("{text:").removesuffix("}").partition("/") for mark in marks}
        return self._read(
            {mark: (player_key(who, "texts"), field) for mark, (who, _, field) in parts.items()}
        )

    def _read(self, places: dict[str, tuple[str, str]]) -> dict[str, str]:
        batch = self._redis.pipeline(transaction=False)
        for key, field in places.values():
            batch.hget(key, field)
        return {name: value.decode() for name, value in zip(places, batch.execute(), strict=True) if value}


def _checked_name(name: str) -> str:
    if line := one_line(name, "A name", MAX_NAME_LENGTH):
        return line
    raise InvalidRequest("A name cannot be blank.")

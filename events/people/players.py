"""Players' names, tokens and typed text. They are kept outside the log, so that they can be erased."""

import hashlib
from collections.abc import Collection

import msgspec
from msgspec import Struct

from events.store import keys
from events.store.store import Store
from events.store.text import text_of

UNNAMED = "Guest"
"""The name of someone who began to play without being asked for one."""

GONE = "signed out"
"""In place of the id of a token that is no longer known."""


class Player(Struct, frozen=True):
    id: str
    name: str

    @property
    def is_unnamed(self) -> bool:
        return self.name == UNNAMED


def token_id(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def place_of_text(mark: str) -> tuple[str, str]:
    """The key and the field that hold a mark's words."""
    author, _, field = mark.removeprefix("{text:").removesuffix("}").partition("/")
    return keys.TEXTS(author), field


class Token(Struct, frozen=True):
    """What is kept of a token. Its id is its hash."""

    id: str
    label: str
    created: str
    made_by: str | None = None
    """The token that made this one, or that read the private link by which it signed in."""
    delegated: bool = False
    """Whether it was made to be given to a program, or came from one that was."""


def read_token(hashed: bytes, stored: bytes) -> Token | None:
    """None if it is damaged."""
    try:
        token = msgspec.json.decode(text_of(stored), type=Token)
    except msgspec.DecodeError:
        return None
    return token if token.id.encode() == hashed else None


class Players:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._batcher = store.batcher

    def named(self, player: str) -> Player | None:
        name = self._redis.hget(keys.PROFILE(player), "name")
        return Player(player, text_of(name)) if name else None

    def is_program(self, player: str) -> bool:
        return bool(self._redis.hget(keys.PROFILE(player), "program") == b"true")

    def owner_of(self, token: str) -> str | None:
        hashed = token_id(token)
        player = self._batcher.call("GET", keys.TOKEN(hashed))
        return text_of(player) if player and self.has_token(text_of(player), hashed) else None

    def tokens(self, player: str) -> list[Token]:
        kept = (read_token(*each) for each in self._redis.hgetall(keys.TOKENS(player)).items())
        return sorted(filter(None, kept), key=lambda token: token.created)

    def token(self, player: str, hashed: str) -> Token | None:
        stored = self._redis.hget(keys.TOKENS(player), hashed)
        return read_token(hashed.encode(), stored) if stored else None

    def has_token(self, player: str, hashed: str) -> bool:
        return bool(self._batcher.call("HEXISTS", keys.TOKENS(player), hashed))

    def names(self, players: Collection[str]) -> dict[str, str]:
        return self._read({player: (keys.PROFILE(player), "name") for player in players})

    def texts(self, marks: Collection[str]) -> dict[str, str]:
        return self._read({mark: place_of_text(mark) for mark in marks})

    def _read(self, places: dict[str, tuple[str, str]]) -> dict[str, str]:
        batch = self._redis.pipeline(transaction=False)
        for key, field in places.values():
            batch.hget(key, field)
        return {name: text_of(value) for name, value in zip(places, batch.execute(), strict=True) if value}

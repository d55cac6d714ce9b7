"""Players, their tokens and what they typed. It is kept beside the log, so that it can be erased."""

import hashlib
import secrets
from collections.abc import Collection

import msgspec
from msgspec import Struct

from domain.contract.action import MAX_TEXT_LENGTH
from domain.contract.refusal import InvalidRequest, NotFound
from events.people.typed_text import one_line
from events.store import clock
from events.store.store import Store

MAX_NAME_LENGTH = 40
MAX_TOKENS = 200


class Player(Struct, frozen=True):
    id: str
    name: str


def player_key(player: str, part: str = "profile") -> str:
    return f"ts:player:{{{player}}}:{part}"


def token_id(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def token_key(hashed: str) -> str:
    return f"ts:token:{hashed}"


class Token(Struct, frozen=True):
    """What is kept of a token. Its id is its hash."""

    id: str
    label: str
    created: str


class Players:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._batcher = store.batcher
        self._replicas = store.replicas

    def create(self, name: str, label: str = "First token", new_id: str | None = None) -> tuple[Player, str]:
        """A guest, and their token."""
        player = Player(new_id or secrets.token_hex(8), _checked_name(name))
        self._redis.hset(player_key(player.id), mapping={"name": player.name, "created": clock.now()})
        return player, self.new_token(player.id, label)

    def rename(self, player: str, name: str) -> None:
        self._redis.hset(player_key(player), "name", _checked_name(name))

    def named(self, player: str) -> Player | None:
        name = self._redis.hget(player_key(player), "name")
        return Player(player, name.decode()) if name else None

    def owner_of(self, token: str) -> str | None:
        player = self._batcher.call("GET", token_key(token_id(token)))
        return player.decode() if player else None

    def sign_in(self, player: str, label: str) -> str:
        """A new token. At the limit the oldest of its kind makes way, so that nobody is locked out."""
        held = self.tokens(player)
        if len(held) >= MAX_TOKENS:
            self.revoke(player, next((token for token in held if token.label == label), held[0]).id)
        return self.new_token(player, label)

    def new_token(self, player: str, label: str) -> str:
        if self._redis.hlen(player_key(player, "tokens")) >= MAX_TOKENS:
            raise InvalidRequest(f"A player may have {MAX_TOKENS} tokens. Revoke one first.")
        token = secrets.token_urlsafe(32)
        kept = Token(token_id(token), one_line(label, "A label", MAX_NAME_LENGTH), clock.iso(clock.now()))
        # Listed first, so that no token can work that cannot be revoked.
        self._redis.hset(player_key(player, "tokens"), kept.id, msgspec.json.encode(kept))
        self._redis.set(token_key(kept.id), player)
        return token

    def tokens(self, player: str) -> list[Token]:
        kept = (
            msgspec.json.decode(each, type=Token) for each in self._redis.hvals(player_key(player, "tokens"))
        )
        return sorted(kept, key=lambda token: token.created)

    def has_token(self, player: str, hashed: str) -> bool:
        return bool(self._redis.hexists(player_key(player, "tokens"), hashed))

    def revoke(self, player: str, revoked_id: str) -> None:
        if not self.has_token(player, revoked_id):
            raise NotFound("You have no such token.")
        self._redis.delete(token_key(revoked_id))
        self._redis.hdel(player_key(player, "tokens"), revoked_id)

    def revoke_all(self, player: str, but: str | None = None) -> None:
        for token in self.tokens(player):
            if token.id != but:
                self.revoke(player, token.id)

    def names(self, players: Collection[str]) -> dict[str, str]:
        return self._read({player: (player_key(player), "name") for player in players})

    def keep_text(
        self, player: str, text: str, what: str = "Typed text", most: int = MAX_TEXT_LENGTH
    ) -> str | None:
        """Store typed text, and return the mark that stands for it in the log. Blank text has none."""
        line = one_line(text, what, most)
        if not line:
            return None
        reference = secrets.token_hex(6)
        self._redis.hset(player_key(player, "texts"), reference, line)
        self._replicas.confirm(player_key(player, "texts"), reference, line.encode())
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

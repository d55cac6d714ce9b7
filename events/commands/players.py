"""Makes and renames players, gives and revokes their tokens, and stores what they type."""

import secrets

import msgspec

from domain.contract.action import MAX_TEXT_LENGTH
from domain.contract.refusal import InvalidRequest, NotFound
from events.people.players import Player, Players, Token, token_id
from events.people.typed_text import one_line
from events.store import clock, keys
from events.store.store import Store

MAX_NAME_LENGTH = 40
MAX_TOKENS = 200


class PlayerCommands:
    def __init__(self, store: Store, players: Players) -> None:
        self._redis = store.redis
        self._replicas = store.replicas
        self._players = players

    def create(self, name: str, label: str = "First token", new_id: str | None = None) -> tuple[Player, str]:
        """A guest, and their token."""
        player = Player(new_id or secrets.token_hex(8), _checked_name(name))
        self._redis.hset(keys.PROFILE(player.id), mapping={"name": player.name, "created": clock.now()})
        return player, self.new_token(player.id, label)

    def rename(self, player: str, name: str) -> None:
        self._redis.hset(keys.PROFILE(player), "name", _checked_name(name))

    def sign_in(self, player: str, label: str) -> str:
        """A new token. At the limit an old one is revoked, so that nobody is locked out."""
        held = self._players.tokens(player)
        if len(held) >= MAX_TOKENS:
            self.revoke(player, next((token for token in held if token.label == label), held[0]).id)
        return self.new_token(player, label)

    def new_token(self, player: str, label: str) -> str:
        if self._redis.hlen(keys.TOKENS(player)) >= MAX_TOKENS:
            raise InvalidRequest(f"A player may have {MAX_TOKENS} tokens. Revoke one first.")
        token = secrets.token_urlsafe(32)
        kept = Token(token_id(token), one_line(label, "A label", MAX_NAME_LENGTH), clock.iso(clock.now()))
        # It is listed before it works, so that every working token can be revoked.
        self._redis.hset(keys.TOKENS(player), kept.id, msgspec.json.encode(kept))
        self._redis.set(keys.TOKEN(kept.id), player)
        return token

    def revoke(self, player: str, revoked_id: str) -> None:
        if not self._players.has_token(player, revoked_id):
            raise NotFound("You have no such token.")
        self._redis.delete(keys.TOKEN(revoked_id))
        self._redis.hdel(keys.TOKENS(player), revoked_id)

    def revoke_all(self, player: str, but: str | None = None) -> None:
        for token in self._players.tokens(player):
            if token.id != but:
                self.revoke(player, token.id)

    def keep_text(
        self, player: str, text: str, what: str = "Typed text", most: int = MAX_TEXT_LENGTH
    ) -> str | None:
        """Store typed text, and return the mark that stands for it in the log. Blank text has none."""
        line = one_line(text, what, most)
        if not line:
            return None
        reference = secrets.token_hex(6)
        self._redis.hset(keys.TEXTS(player), reference, line)
        self._replicas.confirm(keys.TEXTS(player), reference, line.encode())
        return f"{{text:{player}/{reference}}}"


def _checked_name(name: str) -> str:
    if line := one_line(name, "A name", MAX_NAME_LENGTH):
        return line
    raise InvalidRequest("A name cannot be blank.")

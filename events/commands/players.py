"""Makes and renames players, gives and revokes their tokens, and stores what they type."""

import secrets
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from domain.contract.action import MAX_TEXT_LENGTH
from domain.contract.refusal import InvalidRequest, NotFound, Refusal, Unauthorized
from events.commands.account_steps import AccountChanged, AccountSteps, NoRoomForToken, Step
from events.people.accounts import Account
from events.people.players import Player, Players, Token, token_id
from events.people.typed_text import MAX_NAME_LENGTH, checked_name, one_line
from events.store import clock, keys
from events.store.store import Store

MAX_TOKENS = 200


class PlayerCommands:
    """`asked_by` is the id of the caller's token."""

    def __init__(self, store: Store, players: Players) -> None:
        self._redis = store.redis
        self._replicas = store.replicas
        self._players = players
        self._steps = AccountSteps(store)

    def create(
        self, name: str, label: str = "First token", new_id: str | None = None, program: bool = False
    ) -> tuple[Player, str]:
        """A guest, and their token. The same `new_id` gives the same guest, until they shut others out."""
        name = checked_name(name)
        profile = {"name": name, "created": str(clock.now()), "program": str(program).lower()}

        def create_as(player: str) -> tuple[Player, str]:
            untouched = Account(id=player, name=name).credentials
            step = Step(writes={keys.PROFILE(player): profile}, expects=untouched, creates=True)
            return Player(player, name), self._add_token(player, label, step)

        if new_id:
            with suppress(AccountChanged, Unauthorized, NoRoomForToken):
                return create_as(new_id)
        return create_as(secrets.token_hex(8))

    def rename(self, player: str, name: str, asked_by: str = "") -> None:
        writes = {keys.PROFILE(player): {"name": checked_name(name)}}
        self._steps.take(player, Step(writes=writes, asked_by=asked_by))

    def sign_in(self, account: Account, label: str) -> str:
        """A new token, if the account is still as it was when its password or link was checked."""
        while True:
            try:
                return self._add_token(account.id, label, Step(expects=account.credentials))
            except AccountChanged:
                raise Unauthorized("The account has just been changed. Sign in again.") from None
            except NoRoomForToken:
                # An old one makes room, so that nobody is locked out.
                held = self._players.tokens(account.id)
                for oldest in sorted(held, key=lambda token: token.label != label)[:1]:
                    self._drop_token(account.id, oldest.id)

    def new_token(self, player: str, label: str, asked_by: str = "") -> str:
        try:
            return self._add_token(player, label, Step(asked_by=asked_by))
        except NoRoomForToken:
            raise InvalidRequest(f"A player may have {MAX_TOKENS} tokens. Revoke one first.") from None

    def revoke(self, player: str, revoked_id: str) -> None:
        if not self._drop_token(player, revoked_id):
            raise NotFound("You have no such token.")

    def _add_token(self, player: str, label: str, step: Step) -> str:
        token = secrets.token_urlsafe(32)
        kept = Token(token_id(token), one_line(label, "A label", MAX_NAME_LENGTH), clock.iso(clock.now()))
        writes = {**step.writes, keys.TOKENS(player): {kept.id: msgspec.json.encode(kept).decode()}}
        # The pointer comes first, so that whatever revokes the token finds it to remove.
        self._redis.set(keys.TOKEN(kept.id), player)
        try:
            self._steps.take(player, replace(step, writes=writes, most_tokens=MAX_TOKENS))
        except (Refusal, NoRoomForToken):
            self._redis.delete(keys.TOKEN(kept.id))
            raise
        return token

    def _drop_token(self, player: str, dropped_id: str) -> bool:
        if was_held := bool(self._redis.hdel(keys.TOKENS(player), dropped_id)):
            self._redis.delete(keys.TOKEN(dropped_id))
        return was_held

    def keep_text(
        self, player: str, text: str, what: str = "Typed text", most: int = MAX_TEXT_LENGTH
    ) -> str | None:
        """Store typed text, and return the mark that stands for it in the log. Blank text has none."""
        line = one_line(text, what, most)
        if not line:
            return None
        reference = secrets.token_hex(6)
        self._steps.take(player, Step(writes={keys.TEXTS(player): {reference: line}}))
        self._replicas.confirm(keys.TEXTS(player), reference, line.encode())
        return f"{{text:{player}/{reference}}}"

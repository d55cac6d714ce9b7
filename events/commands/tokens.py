"""Gives tokens, and ends them. Revoking one also ends what its holder could have kept."""

import secrets
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from domain.contract.refusal import InvalidRequest, NotFound, Refusal, Unauthorized
from events.commands.account_steps import AccountChanged, AccountSteps, NoRoomForToken, Step
from events.people.accounts import Account, Accounts
from events.people.players import GONE, Players, Token, token_id
from events.people.typed_text import MAX_NAME_LENGTH, one_line
from events.store import clock, keys
from events.store.store import Store

MAX_TOKENS = 200
_NO_TOKEN = "none"


class TokenCommands:
    """`asked_by` is the id of the caller's token."""

    def __init__(self, store: Store, players: Players) -> None:
        self._redis = store.redis
        self._players = players
        self._accounts = Accounts(store)
        self._steps = AccountSteps(store)

    def sign_in(
        self, account: Account, label: str, made_by: str | None = None, delegated: bool = False
    ) -> str:
        """A new token, if the account is still as it was when its password or link was checked."""
        while True:
            try:
                return self.add(account.id, label, Step(expects=account.credentials), made_by, delegated)
            except AccountChanged:
                raise Unauthorized("The account has just been changed. Sign in again.") from None
            except NoRoomForToken:
                # An old one makes room, so that nobody is locked out.
                held = self._players.tokens(account.id)
                for oldest in sorted(held, key=lambda token: token.label != label)[:1]:
                    self.sign_out(account.id, oldest.id)

    def resume(self, link: str, label: str) -> tuple[Account, str]:
        """Signs a guest in by their private link. The token counts as made by the one that read the link."""
        account, (reader, delegated) = self._accounts.follow(link, "resume"), self._accounts.reader_of(link)
        held = (each.id for each in self._players.tokens(account.id))
        made_by = next((each for each in held if reader and each.startswith(reader)), GONE)
        return account, self.sign_in(account, label, made_by, delegated)

    def new_token(self, player: str, label: str, asked_by: str = "") -> str:
        try:
            return self.add(player, label, Step(asked_by=asked_by), asked_by or None, bool(asked_by))
        except NoRoomForToken:
            raise InvalidRequest(f"A player may have {MAX_TOKENS} tokens. Revoke one first.") from None

    def add(
        self,
        player: str,
        label: str,
        step: Step,
        made_by: str | None = None,
        delegated: bool = False,
        token: str | None = None,
    ) -> str:
        """Adds a token as part of this step."""
        token, label = token or secrets.token_urlsafe(32), one_line(label, "A label", MAX_NAME_LENGTH)
        kept = Token(token_id(token), label, clock.iso(clock.now()), made_by, delegated)
        writes = {**step.writes, keys.TOKENS(player): _stored([kept])}
        # The pointer comes first, so that whatever revokes the token finds it to remove.
        self._redis.set(keys.TOKEN(kept.id), player)
        try:
            self._steps.take(player, replace(step, writes=writes, most_tokens=MAX_TOKENS))
        except (Refusal, NoRoomForToken):
            if not self._players.has_token(player, kept.id):
                self._redis.delete(keys.TOKEN(kept.id))
            raise
        return token

    def sign_out(self, player: str, leaving_id: str) -> None:
        """Ends this token alone. What it made passes to its own maker, so revoking that still finds it."""

        def decide(account: Account, held: dict[str, Token]) -> Step:
            heir = held[leaving_id].made_by if leaving_id in held else None
            passed_on = [replace(each, made_by=heir) for each in held.values() if each.made_by == leaving_id]
            webhook = {"webhook_by": heir or _NO_TOKEN} if account.webhook_by == leaving_id else {}
            writes = {keys.TOKENS(player): _stored(passed_on), keys.PROFILE(player): webhook}
            return Step(writes=writes, drops=[leaving_id])

        self._change(player, decide)

    def revoke(self, player: str, revoked_id: str, asked_by: str = "") -> None:
        """Also ends the tokens that came from it, a webhook that any of them set, and the private link."""

        def decide(account: Account, held: dict[str, Token]) -> Step:
            if revoked_id not in held:
                raise NotFound("You have no such token.")
            revoked = held[revoked_id]
            # If a link's reader has signed out, any older token could have been where it came from.
            in_doubt = {
                each.id
                for each in held.values()
                if each.made_by and each.made_by not in held and each.created >= revoked.created
            }
            # The search stops at the caller's token, or a program could not replace its own with a new one.
            others = {key: each for key, each in held.items() if key != asked_by}
            ended = _with_those_made_by({revoked_id, *in_doubt} - {asked_by}, others) | {revoked_id}
            profile = {"resume_nonce": secrets.token_hex(8)}
            if account.webhook_by in {*ended, GONE}:
                profile |= {"webhook": "", "webhook_secret": "", "webhook_by": ""}
            elif account.webhook and not account.webhook_by:
                # It is from store format 1, which showed its secret to every token.
                profile["webhook_secret"] = secrets.token_hex(24)
            kept = [replace(each, made_by=None) for each in held.values() if each.made_by in ended]
            writes = {
                keys.PROFILE(player): profile,
                keys.TOKENS(player): _stored([each for each in kept if each.id not in ended]),
            }
            return Step(writes=writes, drops=sorted(ended), asked_by=asked_by)

        self._change(player, decide)

    def _change(self, player: str, decide: Callable[[Account, dict[str, Token]], Step]) -> None:
        """Decides again if a token or a webhook is added meanwhile."""
        while True:
            account, held = self._accounts.get(player), {e.id: e for e in self._players.tokens(player)}
            step = replace(decide(account, held), expects={"webhook_by": account.webhook_by}, holds=[*held])
            with suppress(AccountChanged):
                return self._steps.take(player, step)


def _with_those_made_by(makers: set[str], held: dict[str, Token]) -> set[str]:
    found = set(makers)
    while more := {each.id for each in held.values() if each.made_by in found} - found:
        found |= more
    return found


def _stored(tokens: list[Token]) -> dict[str, str]:
    return {each.id: msgspec.json.encode(each).decode() for each in tokens}

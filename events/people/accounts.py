"""Logins, passwords, addresses for notices, and the signed links that stand for a player."""

import unicodedata
from contextlib import suppress
from typing import Literal

import msgspec
from itsdangerous import BadData, URLSafeTimedSerializer
from msgspec import Struct

from domain.contract.refusal import Forbidden, InvalidRequest, Unauthorized
from events.people import passwords
from events.people.outbox import Channel
from events.store import keys
from events.store.store import Store

Purpose = Literal["resume", "confirm", "reset", "unsubscribe"]
_LINK_SECONDS: dict[Purpose, int] = {"confirm": 7 * 24 * 3600, "reset": 3600}


class Account(Struct, frozen=True, kw_only=True):
    """A field that is not set is empty text."""

    id: str
    name: str
    login: str = ""
    password_hash: str = ""
    email: str = ""
    confirmed_email: str = ""
    mail_notices: bool = True
    webhook: str = ""
    webhook_secret: str = ""
    resume_nonce: str = ""

    @property
    def email_confirmed(self) -> bool:
        return bool(self.email) and self.email == self.confirmed_email

    @property
    def channels(self) -> list[Channel]:
        mail: list[Channel] = ["mail"] if self.email_confirmed and self.mail_notices else []
        return [*mail, "webhook"] if self.webhook else mail


class Accounts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._redis = store.redis

    def find(self, player: str) -> Account | None:
        fields = {
            name.decode(): value.decode() for name, value in self._redis.hgetall(keys.PROFILE(player)).items()
        }
        return msgspec.convert(fields | {"id": player}, Account, strict=False) if "name" in fields else None

    def get(self, player: str) -> Account:
        if account := self.find(player):
            return account
        raise Unauthorized("This account has been deleted.")

    def authenticate(self, login: str, password: str) -> Account:
        account = self.with_login(login)
        # An unknown login takes as long to refuse as a wrong password.
        if (
            passwords.matches(account.password_hash if account else passwords.decoy_hash(), password)
            and account
        ):
            return account
        raise Unauthorized("The login or the password is wrong.")

    def check_password(self, account: Account, password: str) -> None:
        """A guest has none to check."""
        if account.password_hash and not passwords.matches(account.password_hash, password):
            raise Forbidden("The current password is wrong.")

    def link(self, account: Account, purpose: Purpose) -> str:
        return self._signer(purpose).dumps([account.id, self._link_stamp(account, purpose)])

    def follow(self, link: str, purpose: Purpose) -> Account:
        with suppress(BadData):
            player, stamp = self._signer(purpose).loads(link, max_age=_LINK_SECONDS.get(purpose))
            account = self.find(player)
            if account and stamp == self._link_stamp(account, purpose):
                return account
        raise InvalidRequest("This link has expired, or has been used or replaced.")

    def _link_stamp(self, account: Account, purpose: Purpose) -> str:
        """A link expires when this changes: a reset link once used, a guest's once they have a password."""
        facts = {
            "resume": [account.resume_nonce, account.password_hash],
            "reset": [account.email, account.password_hash],
        }
        return self._store.sign(*facts.get(purpose, [account.email])).hex()[:12]

    def _signer(self, purpose: Purpose) -> URLSafeTimedSerializer:
        return URLSafeTimedSerializer(self._store.sign("links"), salt=purpose)

    def with_login(self, login: str) -> Account | None:
        player = self._redis.get(keys.LOGIN(folded_login(login)))
        account = self.find(player.decode()) if player else None
        return account if account and account.login == folded_login(login) else None


def folded_login(login: str) -> str:
    return unicodedata.normalize("NFKC", login).casefold().strip()
